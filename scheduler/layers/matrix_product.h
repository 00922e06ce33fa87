// The product of two matrices that both lie in the scratchpad. The right one goes to the array tile
// by tile, and the left one's rows stream through each tile as a convolution's pixels do.
//
// The axis that is summed over is x in both inputs, so that the planner can cut it as taps:
//
//     left [rows, depth, 1]   right [1, depth, columns]   output [rows, 1, columns]
#pragma once

#include "scheduler/layer.h"

namespace systolix {

class MatrixProduct final : public Layer {
 public:
  static constexpr size_t kLeft = 0, kRight = 1;

  MatrixProduct(const Encoding& left, const Encoding& right) : left_(left), right_(right) {}

  const Encoding& left_encoding() const { return left_; }
  const Encoding& right_encoding() const { return right_; }

  std::string_view mapping() const override { return "array, computed weights"; }
  bool fits_views() const override;
  Extent taps() const override { return {1, inputs[kLeft].extent[kX], 1}; }
  Span input_span(size_t operand, int axis, Span outputs, Span tap_span) const override;
  std::vector<Nest> nests(const Chunk& chunk, std::span<const Placed> sources,
                          const Placed& destination, const Target& target) const override;

 private:
  Encoding left_, right_;
};

}  // namespace systolix
