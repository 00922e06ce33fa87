#include "kernels/dot_product.h"

#include <algorithm>
#include <array>

#include "core/arithmetic.h"

// The loader picks the widest copy that the processor can run.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
#define SYSTOLIX_DISPATCHED __attribute__((target_clones("avx2", "default")))
#else
#define SYSTOLIX_DISPATCHED
#endif

namespace systolix {
namespace {

// A tile of sums stays in vector registers, so each loaded vector serves several products.
constexpr int64_t kTileHeight = 2;
constexpr int64_t kTileWidth = 4;
constexpr int64_t kVectorLength = 16;

}  // namespace

RowMatrix::RowMatrix(int64_t rows, int64_t depth)
    : rows_(rows),
      stride_(round_up(depth, kVectorLength)),
      elements_(round_up(rows, std::max(kTileHeight, kTileWidth)) * stride_) {}

RowMatrix::RowMatrix(int64_t rows, int64_t depth, const int16_t* dense) : RowMatrix(rows, depth) {
  for (int64_t i = 0; i < rows; ++i) std::copy_n(dense + i * depth, depth, row(i));
}

SYSTOLIX_DISPATCHED void dot_products(const RowMatrix& left, int64_t left_rows,
                                      const RowMatrix& right, int32_t* sums) {
  // Rounding again tells the compiler that the vector loop has no remainder.
  const int64_t stride = left.stride() / kVectorLength * kVectorLength;
  const int64_t columns = right.rows();
  for (int64_t column = 0; column < columns; column += kTileWidth) {
    for (int64_t row = 0; row < left_rows; row += kTileHeight) {
      const int16_t* a = left.row(row);
      const int16_t* b = right.row(column);
      std::array<std::array<uint32_t, kTileWidth>, kTileHeight> tile{};
      for (int64_t k = 0; k < stride; ++k) {
        for (int64_t i = 0; i < kTileHeight; ++i) {
          for (int64_t j = 0; j < kTileWidth; ++j) {
            tile[i][j] += a[i * stride + k] * b[j * stride + k];
          }
        }
      }
      for (int64_t i = 0; i < kTileHeight && row + i < left_rows; ++i) {
        for (int64_t j = 0; j < kTileWidth && column + j < columns; ++j) {
          sums[(row + i) * columns + column + j] = static_cast<int32_t>(tile[i][j]);
        }
      }
    }
  }
}

}  // namespace systolix
