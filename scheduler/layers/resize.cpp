#include "scheduler/layers/resize.h"

namespace systolix {

static_assert(BilinearTap::kBits == isa::kFractionBits);

bool Resize::fits_views() const {
  const auto fits = [&](int axis) {
    return std::ssize(taps_[axis]) == output.extent[axis] &&
           taps_[axis].back().high < inputs[0].extent[axis];
  };
  return inputs.size() == 1 && inputs[0].extent[kC] == output.extent[kC] && fits(kY) && fits(kX);
}

Span Resize::input_span(size_t /*operand*/, int axis, Span outputs, Span /*tap_span*/) const {
  if (axis == kC) return outputs;
  const int64_t first = taps_[axis][outputs.begin].low;
  return {first, taps_[axis][outputs.end() - 1].low + 2 - first};
}

std::vector<Resize::Run> Resize::runs(int axis, Span outputs, int64_t stride) const {
  const std::vector<BilinearTap>& taps = taps_[axis];
  const auto coordinate = [&](int64_t position) {
    return int64_t{taps[position].low} * BilinearTap::kOne + taps[position].weight;
  };
  std::vector<Run> runs;
  for (int64_t first = outputs.begin, end = 0; first < outputs.end(); first = end) {
    int64_t step = 0;
    bool blends = taps[first].weight != 0;
    for (end = first + 1; end < outputs.end(); ++end) {
      const int64_t next_step = coordinate(end) - coordinate(end - 1);
      if (has_neighbour(axis, end) != has_neighbour(axis, first)) break;
      if (end > first + 1 && next_step != step) break;
      step = next_step;
      blends = blends || taps[end].weight != 0;
    }
    Run run{.outputs = {first, end - first}, .first = taps[first].low, .axis = {}};
    run.axis.stride = step / BilinearTap::kOne * stride;
    run.axis.taps = blends ? 2 : 1;
    run.axis.tap_stride = stride;
    run.axis.fraction = taps[first].weight;
    run.axis.fraction_step = step % BilinearTap::kOne;
    runs.push_back(run);
  }
  return runs;
}

std::vector<Nest> Resize::nests(const Chunk& chunk, std::span<const Placed> sources,
                                const Placed& destination, const Target& target) const {
  const Placed& source = sources[0];
  const std::vector<Run> columns = runs(kX, chunk.output[kX], source.stride[kX]);
  std::vector<Nest> nests;
  for (const Run& y : runs(kY, chunk.output[kY], source.stride[kY])) {
    for (const Run& x : columns) {
      const Chunk part{{y.outputs, x.outputs, chunk.output[kC]}, chunk.taps};
      Nest nest = start_nest(part, destination, target.hardware);
      Sweep sweep;
      sweep.op = isa::ComputeOp::kInterpolate;
      sweep.source = source.at(y.first, x.first, chunk.output[kC].begin);
      sweep.group_stride = nest.lanes;
      sweep.y = y.axis;
      sweep.x = x.axis;
      nest.sweeps = {sweep};
      nests.push_back(std::move(nest));
    }
  }
  return nests;
}

}  // namespace systolix
