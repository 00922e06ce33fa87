#include "scheduler/layers/channelwise.h"

#include <algorithm>
#include <numeric>

#include "core/arithmetic.h"

namespace systolix {

std::vector<ChannelwiseLayer::Filter> ChannelwiseLayer::filters(const Tile& tile, int axis,
                                                                int64_t longest_span) const {
  std::vector<Filter> options{Filter{}};
  const WindowAxis& window = along(axis);
  const int64_t common = std::gcd(window.stride, window.dilation);
  const Filter wide{.span = even_part(window.size, longest_span),
                    .phases = window.dilation / common,
                    .skip = window.stride / common - 1};
  const bool can_pay = wide.span > 1 && (wide.phases == 1 || wide.phases < tile.output[axis].count);
  const bool fits_fields =
      wide.skip <= std::min(isa::Compute::kMaxSkipY, isa::Compute::kMaxSkipX) &&
      window.dilation <= isa::Compute::kMaxYRows;
  // Split taps need one block of accumulators, which phases and short lines would break up.
  if (can_pay && fits_fields && has_all_taps(tile)) options.push_back(wide);
  return options;
}

std::vector<Nest> ChannelwiseLayer::filter(const Tile& tile, const Placed& source,
                                           const Placed& destination,
                                           const std::array<Filter, 2>& filters,
                                           const Hardware& hardware) const {
  const auto phase_of = [&](int axis, int64_t first) {
    const Span all = tile.output[axis];
    return Span{all.begin + first, ceil_div(all.count - first, filters[axis].phases)};
  };
  const auto walk_of = [&](int axis, Span outputs) {
    Walk walk = direct_walk(axis, outputs.begin, tile.taps[axis]);
    if (const int64_t span = filters[axis].span; span > 1) {
      walk = {walk.first, walk.tap_step, ceil_div(walk.taps, span), span * walk.tap_step};
    }
    return walk;
  };

  std::vector<Nest> nests;
  for (int64_t phase_y = 0; phase_y < filters[kY].phases; ++phase_y) {
    for (int64_t phase_x = 0; phase_x < filters[kX].phases; ++phase_x) {
      const Box outputs{phase_of(kY, phase_y), phase_of(kX, phase_x), tile.output[kC]};
      Nest nest = start_nest({outputs, tile.taps}, destination, hardware);
      nest.y_stride *= filters[kY].phases;
      nest.x_stride *= filters[kX].phases;

      Sweep sweep =
          sweep_over(source, walk_of(kY, outputs[kY]), walk_of(kX, outputs[kX]), outputs[kC].begin);
      sweep.op = isa::ComputeOp::kDepthwise;
      sweep.zero = weight_zero_;
      sweep.group_stride = nest.lanes;
      sweep.y.lead = filters[kY].span - 1;
      sweep.x.lead = filters[kX].span - 1;
      sweep.y.skip = filters[kY].skip;
      sweep.x.skip = filters[kX].skip;
      sweep.weights.channels = outputs[kC];
      sweep.weights.taps = tile.taps;
      sweep.weights.span_y = filters[kY].span;
      sweep.weights.span_x = filters[kX].span;
      nest.sweeps = {sweep};
      nests.push_back(std::move(nest));
    }
  }
  return nests;
}

std::vector<Nest> ChannelwiseLayer::filter_nests(const Tile& tile, const Placed& source,
                                                 const Placed& destination,
                                                 const Target& target) const {
  const Hardware& hardware = target.hardware;
  // The columns of one pass must fit the window's range.
  const int64_t pixel_step = source.stride[kX] * along(kX).dilation;
  const bool is_narrow = pixel_step * isa::kLineDepth < isa::Compute::kMaxEndColumn;
  Cheapest cheapest(target);
  for (const Filter& y : filters(tile, kY, hardware.lines)) {
    for (const Filter& x : filters(tile, kX, is_narrow ? hardware.line_taps : 1)) {
      cheapest.consider(filter(tile, source, destination, {y, x}, hardware));
    }
  }
  return cheapest.take();
}

void ChannelwiseLayer::pack_weights(const WeightRecipe& recipe, int64_t group, int64_t tap_y,
                                    int64_t tap_x, const Hardware& hardware, uint8_t* rows) const {
  std::fill_n(rows, hardware.rows * hardware.columns, static_cast<uint8_t>(weight_zero_));
  const Span kernel_y = Span{tap_y * recipe.span_y, recipe.span_y}.clipped(recipe.taps[kY].count);
  const Span kernel_x = Span{tap_x * recipe.span_x, recipe.span_x}.clipped(recipe.taps[kX].count);
  const int64_t lanes = recipe.lanes(group, hardware);
  for (int64_t y = 0; y < kernel_y.count; ++y) {
    for (int64_t x = 0; x < kernel_x.count; ++x) {
      // The first rows of the array see the newest line, which is the kernel's last.
      const int64_t row = (recipe.span_y - 1 - y) * hardware.line_taps + x;
      const int64_t tap = (recipe.taps[kY].begin + kernel_y.begin + y) * along(kX).size +
                          recipe.taps[kX].begin + kernel_x.begin + x;
      for (int64_t lane = 0; lane < lanes; ++lane) {
        rows[row * hardware.columns + lane] = weight(tap, recipe.channel(group, lane, hardware));
      }
    }
  }
}

}  // namespace systolix
