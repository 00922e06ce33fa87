// The inner loop of every convolution and matrix product.
#pragma once

#include <cstdint>
#include <vector>

namespace systolix {

// Rows of 9-bit numbers, padded with zeros in both directions to suit dot_products.
class RowMatrix {
 public:
  RowMatrix(int64_t rows, int64_t depth);
  RowMatrix(int64_t rows, int64_t depth, const int16_t* dense);

  int64_t rows() const { return rows_; }
  int64_t stride() const { return stride_; }
  int16_t* row(int64_t index) { return elements_.data() + index * stride_; }
  const int16_t* row(int64_t index) const { return elements_.data() + index * stride_; }

 private:
  int64_t rows_;
  int64_t stride_;
  std::vector<int16_t> elements_;
};

// sums[i * right.rows() + j] = left.row(i) . right.row(j), for each i < left_rows. The matrices
// have one depth. Sums wrap, as the accelerator's do.
void dot_products(const RowMatrix& left, int64_t left_rows, const RowMatrix& right, int32_t* sums);

}  // namespace systolix
