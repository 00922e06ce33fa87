#include "scheduler/layers/channelwise.h"

#include <algorithm>
#include <numeric>

#include "core/support/arithmetic.h"

namespace systolix {

std::vector<ChannelwiseLayer::Filter> ChannelwiseLayer::filters(const Chunk& chunk, int axis,
                                                                const Placed& source,
                                                                const Hardware& hardware) const {
  std::vector<Filter> options{Filter{{.count = chunk.taps[axis].count}}};
  // Split taps need one block of accumulators, which phases and short lines would break up.
  if (!has_all_taps(chunk)) return options;

  const WindowAxis& window = along(axis);
  const auto offer = [&](const KernelPasses& passes) {
    const int64_t step = passes.spacing * window.dilation;
    const int64_t common = std::gcd(step, window.stride);
    const Filter wide{passes, step / common, window.stride / common - 1};
    const bool can_pay =
        passes.span > 1 && (wide.phases == 1 || wide.phases < chunk.output[axis].count);
    // The positions of one pass must fit the window's range.
    const bool fits_fields =
        wide.skip <= std::min(isa::Compute::kMaxSkipY, isa::Compute::kMaxSkipX) &&
        (axis == kY ? step <= isa::Compute::kMaxYRows
                    : step * source.stride[kX] * isa::kLineDepth < isa::Compute::kMaxEndColumn);
    if (can_pay && fits_fields) options.push_back(wide);
  };
  const int64_t count = ceil_div(window.size, axis == kY ? hardware.lines : hardware.line_taps);
  const int64_t span = ceil_div(window.size, count);
  offer({.count = count, .step = span, .span = span, .spacing = 1});
  // A kernel that needs several passes anyway can be shared out differently. With a stride of 2,
  // one pass takes taps 0, 2 and 4, and the other 1, 3 and 5. Each then reads only half of the
  // inputs, and skips no results.
  if (count > 1 && window.stride > 1) {
    const int64_t passes = round_up(count, window.stride);
    offer({.count = passes, .step = 1, .span = ceil_div(window.size, passes), .spacing = passes});
  }
  return options;
}

std::vector<Nest> ChannelwiseLayer::filter(const Chunk& chunk, const Placed& source,
                                           const Placed& destination,
                                           const std::array<Filter, 2>& filters,
                                           const Hardware& hardware) const {
  const auto phase_of = [&](int axis, int64_t first) {
    const Span all = chunk.output[axis];
    return Span{all.begin + first, ceil_div(all.count - first, filters[axis].phases)};
  };
  const auto walk_of = [&](int axis, Span outputs) {
    const Walk direct = direct_walk(axis, outputs.begin, chunk.taps[axis]);
    const KernelPasses& passes = filters[axis].passes;
    if (passes.span == 1) return direct;
    return Walk{direct.first, passes.spacing * direct.tap_step, passes.count,
                passes.step * direct.tap_step};
  };

  std::vector<Nest> nests;
  for (int64_t phase_y = 0; phase_y < filters[kY].phases; ++phase_y) {
    for (int64_t phase_x = 0; phase_x < filters[kX].phases; ++phase_x) {
      const Box outputs{phase_of(kY, phase_y), phase_of(kX, phase_x), chunk.output[kC]};
      Nest nest = start_nest({outputs, chunk.taps}, destination, hardware);
      nest.y_stride *= filters[kY].phases;
      nest.x_stride *= filters[kX].phases;

      Sweep sweep =
          sweep_over(source, walk_of(kY, outputs[kY]), walk_of(kX, outputs[kX]), outputs[kC].begin);
      sweep.op = isa::ComputeOp::kDepthwise;
      sweep.zero = weight_zero_;
      sweep.group_stride = nest.lanes;
      sweep.y.lead = filters[kY].passes.span - 1;
      sweep.x.lead = filters[kX].passes.span - 1;
      sweep.y.skip = filters[kY].skip;
      sweep.x.skip = filters[kX].skip;
      sweep.weights.channels = outputs[kC];
      sweep.weights.taps = chunk.taps;
      sweep.weights.passes_y = filters[kY].passes;
      sweep.weights.passes_x = filters[kX].passes;
      nest.sweeps = {sweep};
      nests.push_back(std::move(nest));
    }
  }
  return nests;
}

std::vector<Nest> ChannelwiseLayer::filter_nests(const Chunk& chunk, const Placed& source,
                                                 const Placed& destination,
                                                 const Target& target) const {
  const Hardware& hardware = target.hardware;
  const std::vector<Filter> columns = filters(chunk, kX, source, hardware);
  Cheapest cheapest(target);
  for (const Filter& y : filters(chunk, kY, source, hardware)) {
    for (const Filter& x : columns) {
      cheapest.consider(filter(chunk, source, destination, {y, x}, hardware));
    }
  }
  return cheapest.take();
}

void ChannelwiseLayer::pack_weights(const WeightRecipe& recipe, int64_t group, int64_t tap_y,
                                    int64_t tap_x, const Hardware& hardware, uint8_t* rows) const {
  std::fill_n(rows, hardware.rows * hardware.columns, static_cast<uint8_t>(weight_zero_));
  const int64_t lanes = recipe.lanes(group, hardware);
  for (int64_t y = 0; y < recipe.passes_y.span; ++y) {
    for (int64_t x = 0; x < recipe.passes_x.span; ++x) {
      const int64_t kernel_y = recipe.taps[kY].begin + recipe.passes_y.tap(tap_y, y);
      const int64_t kernel_x = recipe.taps[kX].begin + recipe.passes_x.tap(tap_x, x);
      if (kernel_y >= recipe.taps[kY].end() || kernel_x >= recipe.taps[kX].end()) continue;
      // The first rows of the array see the newest line, which is the kernel's last.
      const int64_t row = (recipe.passes_y.span - 1 - y) * hardware.line_taps + x;
      const int64_t tap = kernel_y * along(kX).size + kernel_x;
      for (int64_t lane = 0; lane < lanes; ++lane) {
        rows[row * hardware.columns + lane] = weight(tap, recipe.channel(group, lane, hardware));
      }
    }
  }
}

}  // namespace systolix
