#include "scheduler/layers/pool.h"

#include <bit>

#include "core/support/arithmetic.h"

namespace systolix {
namespace {

// 1 / divisor, rounded up so that ties stay ties. The excess is below 2^-22 of a result, and so
// exact for up to 2^21 taps.
Scaling reciprocal(int64_t divisor) {
  const auto shift = static_cast<int32_t>(29 + std::bit_width(static_cast<uint64_t>(divisor)));
  return {static_cast<int32_t>(ceil_div(int64_t{1} << shift, divisor)), shift};
}

}  // namespace

std::vector<Pool::Run> Pool::runs(int axis, Span outputs) const {
  if (kind_ != Kind::kAverage) return {{outputs, 1}};
  std::vector<Run> runs;
  for (int64_t position = outputs.begin; position < outputs.end(); ++position) {
    const int64_t inside = input_span(0, axis, {position, 1}, {0, along(axis).size})
                               .clipped(inputs[0].extent[axis])
                               .count;
    if (runs.empty() || runs.back().taps != inside) runs.push_back({{position, 0}, inside});
    ++runs.back().outputs.count;
  }
  return runs;
}

bool Pool::can_split_taps(const Extent& chunk, const Hardware& hardware) const {
  const bool one_divisor =
      kind_ != Kind::kAverage || !reads_padding() || chunk[kY] * chunk[kX] == 1;
  return one_divisor && (has_channels_on_x(chunk) || Layer::can_split_taps(chunk, hardware));
}

Nest Pool::vector_nest(const Chunk& chunk, const Placed& source, const Placed& destination,
                       const Hardware& hardware) const {
  const Box& outputs = chunk.output;
  Nest nest = start_nest(chunk, destination, hardware);
  Sweep sweep = sweep_over(source, direct_walk(kY, outputs[kY].begin, chunk.taps[kY]),
                           direct_walk(kX, outputs[kX].begin, chunk.taps[kX]), outputs[kC].begin);
  sweep.has_window = reads_padding();
  sweep.zero = input_encoding().zero;
  sweep.group_stride = nest.lanes;
  if (kind_ == Kind::kMaximum || kind_ == Kind::kMinimum) {
    sweep.op = kind_ == Kind::kMaximum ? isa::ComputeOp::kMaximum : isa::ComputeOp::kMinimum;
    sweep.pad = kind_ == Kind::kMaximum ? INT8_MIN : INT8_MAX;
  }
  if (has_channels_on_x(counts_of(outputs))) {
    nest.groups = 1;
    nest.spread_over_x(outputs[kC].count, hardware.columns);
    sweep.x.stride = nest.lanes;
  }
  nest.sweeps = {sweep};
  return nest;
}

std::vector<Nest> Pool::nests(const Chunk& chunk, std::span<const Placed> sources,
                              const Placed& destination, const Target& target) const {
  std::vector<Nest> nests;
  const std::vector<Run> columns = runs(kX, chunk.output[kX]);
  for (const Run& y : runs(kY, chunk.output[kY])) {
    for (const Run& x : columns) {
      const Chunk part{{y.outputs, x.outputs, chunk.output[kC]}, chunk.taps};
      Cheapest cheapest(target);
      cheapest.consider(vector_nest(part, sources[0], destination, target.hardware));
      // The array cannot take a zero point off its input.
      if (kind_ == Kind::kAverage && input_encoding().zero == 0 && has_all_taps(chunk)) {
        cheapest.consider(filter_nests(part, sources[0], destination, target));
      }
      for (Nest& nest : cheapest.take()) {
        if (kind_ == Kind::kAverage) {
          nest.scale = isa::Scale::kShared;
          nest.shared_scaling = reciprocal(std::max<int64_t>(y.taps * x.taps, 1));
          nest.finish.rounding = isa::Rounding::kOnce;
        }
        nests.push_back(std::move(nest));
      }
    }
  }
  return nests;
}

}  // namespace systolix
