#include "scheduler/layers/matrix_product.h"

namespace systolix {

bool MatrixProduct::fits_views() const {
  if (inputs.size() != 2) return false;
  const View& left = inputs[kLeft];
  const int64_t depth = left.extent[kX];
  return left.extent == Extent{output.extent[kY], depth, 1} &&
         (depth == 1 || left.stride[kX] == 1) &&
         inputs[kRight].extent == Extent{1, depth, output.extent[kC]} && output.extent[kX] == 1;
}

Span MatrixProduct::input_span(size_t operand, int axis, Span outputs, Span tap_span) const {
  if (axis == kX) return tap_span;
  return axis == (operand == kLeft ? kY : kC) ? outputs : Span{0, 1};
}

std::vector<Nest> MatrixProduct::nests(const Chunk& chunk, std::span<const Placed> sources,
                                       const Placed& destination, const Target& target) const {
  const Hardware& hardware = target.hardware;
  const Placed& left = sources[kLeft];
  const Placed& right = sources[kRight];
  const int64_t depth = chunk.taps[kX].count;

  Nest nest = start_nest(chunk, destination, hardware);
  Sweep& sweep = nest.sweeps.emplace_back();
  sweep.op = isa::ComputeOp::kConvolve;
  sweep.source = left.address;
  sweep.y.stride = left.stride[kY];
  sweep.x.taps = ceil_div(depth, hardware.rows);
  sweep.x.tap_stride = hardware.rows;
  sweep.is_unsigned = left_.is_unsigned;
  sweep.zero = right_.zero;
  sweep.weights.channels = chunk.output[kC];
  sweep.own_weights = {right.address, depth, right.stride[kX], right_.is_unsigned, left_.zero};
  return {nest};
}

}  // namespace systolix
