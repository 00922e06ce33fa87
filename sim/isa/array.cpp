#include "sim/isa/array.h"

#include <bit>
#include <functional>
#include <numeric>
#include <utility>

#include "core/isa/pass_rows.h"
#include "kernels/vectorized.h"

namespace systolix::isa_model {

Array::Array(const Hardware& hardware)
    : rows_(hardware.rows),
      columns_(hardware.columns),
      line_taps_(hardware.line_taps),
      weights_(rows_ * columns_ + kLaneBlock),
      packed_(rows_, columns_) {}

void Array::take_weights(const isa::Compute& op, WeightStream& stream) {
  if (std::exchange(own_tile_, OwnTile::kNone) == OwnTile::kUnused) {
    fault("illegal-instruction",
          "it takes a tile from the weight stream before an own tile is used");
  }
  undefined_columns_ = 0;
  const std::span<const uint8_t> stored = stream.take_rows(rows_);
  vectorized([stored, zero = op.zero, weights = weights_.data()] {
    for_each_lane(std::ssize(stored),
                  [=](int64_t i) { weights[i] = int16_t(int8_t(stored[i]) - zero); });
  });
  // `filter` reads the weights as they are.
  op.op == isa::ComputeOp::kDepthwise ? check_kernel(op) : pack();
}

void Array::take_own_rows(const isa::Compute& op, int first_row, Operands steps) {
  if (first_row == 0) undefined_columns_ = 0;
  for (int n = 0; n < steps.count; ++n) {
    int16_t* row = &weights_[size_t{1} * (first_row + n) * columns_];
    for (int c = 0; c < columns_; ++c) row[c] = static_cast<int16_t>(steps.values[n][c] - op.zero);
    undefined_columns_ |= steps.undefined[n];
  }
  own_tile_ = OwnTile::kUnused;
}

void Array::use_own_tile() {
  if (own_tile_ == OwnTile::kNone) fault("undefined-value", "it uses an own tile, but has none");
  if (std::exchange(own_tile_, OwnTile::kUsed) == OwnTile::kUnused) pack();
}

void Array::pack() {
  vectorized([this] {
    for (int column = 0; column < columns_; column += kLaneBlock) {
      for (int row = 0; row < rows_; row += 2) {
        packed_.set_pairs(row, column, weights_of(row) + column, weights_of(row + 1) + column);
      }
    }
  });
}

void Array::check_kernel(const isa::Compute& op) const {
  for (int row = 0; row < rows_; ++row) {
    const bool is_outside = row / line_taps_ > op.lead_y || row % line_taps_ > op.lead_x;
    if (is_outside && lanes_with_weight(row) != 0) {
      fault("weight-stream", "weight row {} lies outside the kernel, but does not equal `zero`",
            row);
    }
  }
}

LaneMask Array::lanes_with_weight(int row) const {
  LaneMask mask = 0;
  for (int lane = 0; lane < columns_; ++lane) {
    mask |= LaneMask{weights_of(row)[lane] != 0} << lane;
  }
  return mask;
}

void Array::convolve(Operands steps, Sums sums) const {
  add_dot_products({steps.values.first, steps.lanes()}, steps.count, packed_, sums.values);
  const LaneMask all_rows = lane_range(0, rows_);
  const LaneMask* undefined = steps.undefined;
  if (std::reduce(undefined, undefined + steps.count, undefined_columns_, std::bit_or()) == 0)
    return;
  for (int n = 0; n < steps.count; ++n) {
    sums.undefined[n] |= undefined_columns_;
    for (LaneMask rows = steps.undefined[n] & all_rows; rows != 0; rows &= rows - 1) {
      sums.undefined[n] |= lanes_with_weight(std::countr_zero(rows));
    }
  }
}

// One row of weights, with every `stride`th step.
void Array::add_tap(int row, Operands steps, int stride, Sums sums) const {
  const int16_t* w = weights_of(row);
  const LaneMask all_columns = lane_range(0, columns_);
  for (int n = 0, columns = columns_; n < sums.count; ++n) {
    const int16_t* x = steps.values[n * stride];
    int32_t* sum = sums.values[n];
    for_each_lane(columns, [=](int64_t c) { sum[c] = wrapping_add(sum[c], x[c] * w[c]); });
    const LaneMask undefined = steps.undefined[n * stride] & all_columns;
    if (undefined != 0) sums.undefined[n] |= undefined & lanes_with_weight(row);
  }
}

void Array::filter(const isa::Compute& op, Operands steps, Sums sums) const {
  // A run is results whose steps are evenly spaced: a line, or all lines if each has one result.
  const auto width = static_cast<int>(result_pixels(op));
  const int line_stride = (op.skip_y + 1) * op.count_x;
  const int run = width == 1 ? sums.count : width;
  const int stride = width == 1 ? line_stride : op.skip_x + 1;
  vectorized([=, this, &op] {
    for (int first = 0, top = 0; first < sums.count; first += run, top += line_stride) {
      for (int up = 0; up <= op.lead_y; ++up) {
        for (int tap = 0; tap <= op.lead_x; ++tap) {
          const int start = top + (op.lead_y - up) * op.count_x + tap;
          add_tap(up * line_taps_ + tap, steps.part(start, steps.count - start), stride,
                  sums.part(first, run));
        }
      }
    }
  });
}

}  // namespace systolix::isa_model
