// The inner loop of every convolution and matrix product, in the reference and in the `isa` engine.
#pragma once

#include <cstdint>
#include <cstring>
#include <vector>

#include "core/support/arithmetic.h"

namespace systolix {

// As the hardware's sums do.
constexpr int32_t wrapping_add(int32_t a, int32_t b) {
  return static_cast<int32_t>(static_cast<uint32_t>(a) + static_cast<uint32_t>(b));
}

// A view of a matrix whose rows begin `stride` elements apart.
template <typename T>
struct Rows {
  T* first = nullptr;
  int64_t stride = 0;

  T* operator[](int64_t row) const { return first + row * stride; }
};

// A matrix of 9-bit numbers, in the order in which vector instructions read it: panels of columns,
// in which the rows are interleaved in pairs. Zeros fill the last pair and the last panel.
class PackedMatrix {
 public:
  static constexpr int64_t kPanelColumns = 16;

  PackedMatrix(int64_t rows, int64_t columns)
      : rows_(round_up(rows, 2)),
        columns_(round_up(columns, kPanelColumns)),
        elements_(rows_ * columns_) {}

  // With the filling.
  int64_t rows() const { return rows_; }
  int64_t columns() const { return columns_; }

  const int16_t& at(int64_t row, int64_t column) const { return elements_[index(row, column)]; }

  // From a panel's width of an even row and of the next one.
  void set_pairs(int64_t row, int64_t first_column, const int16_t* __restrict upper,
                 const int16_t* __restrict lower) {
    int16_t* pairs = &elements_[index(row, first_column)];
    for (int64_t i = 0; i < kPanelColumns; ++i) {
      pairs[2 * i] = upper[i];
      pairs[2 * i + 1] = lower[i];
    }
  }

  // From rows() numbers.
  void set_column(int64_t column, const int16_t* values) {
    int16_t* pairs = &elements_[index(0, column)];
    for (int64_t row = 0, end = rows_; row < end; row += 2) {
      std::memcpy(pairs + row * kPanelColumns, values + row, 2 * sizeof(int16_t));
    }
  }

 private:
  size_t index(size_t row, size_t column) const {
    const size_t panel = column / kPanelColumns;
    return (panel * rows_ + row / 2 * 2) * kPanelColumns + column % kPanelColumns * 2 + row % 2;
  }

  int64_t rows_;
  int64_t columns_;
  std::vector<int16_t> elements_;
};

// sums[i][j] += the sum over k of left[i][k] * right.at(k, j), for each i < count. Rows of `left`
// and `sums` must be as long as right.rows() and right.columns(). Sums wrap.
void add_dot_products(Rows<const int16_t> left, int64_t count, const PackedMatrix& right,
                      Rows<int32_t> sums);

}  // namespace systolix
