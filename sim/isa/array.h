#pragma once

#include <vector>

#include "core/isa/isa.h"
#include "core/isa/target.h"
#include "sim/isa/lanes.h"
#include "sim/isa/weight_stream.h"

namespace systolix::isa_model {

// The array of multipliers, with one tile's weights. An undefined operand does no harm where its
// weight is zero.
class Array {
 public:
  explicit Array(const Hardware& hardware);

  void take_weights(const isa::Compute& op, WeightStream& stream);

  // The steps are rows of an own tile, from `first_row` on.
  void take_own_rows(const isa::Compute& op, int first_row, Operands steps);
  void use_own_tile();
  void forget_own_tile() { own_tile_ = OwnTile::kNone; }

  void convolve(Operands steps, Sums sums) const;

  // The depthwise kernel, for whole lines of results. `steps` begins with the top line of the
  // first.
  void filter(const isa::Compute& op, Operands steps, Sums sums) const;

 private:
  enum class OwnTile : uint8_t { kNone, kUnused, kUsed };

  void pack();
  const int16_t* weights_of(int64_t row) const { return &weights_[row * columns_]; }
  void add_tap(int row, Operands steps, int stride, Sums sums) const;
  LaneMask lanes_with_weight(int row) const;
  void check_kernel(const isa::Compute& op) const;

  int rows_;
  int columns_;
  int line_taps_;
  std::vector<int16_t> weights_;  // less their zero point, and with a block to spare
  PackedMatrix packed_;           // the same, for `convolve`
  LaneMask undefined_columns_ = 0;
  OwnTile own_tile_ = OwnTile::kNone;
};

}  // namespace systolix::isa_model
