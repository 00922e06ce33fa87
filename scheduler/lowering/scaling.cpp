#include "scheduler/lowering/scaling.h"

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "kernels/product.h"

namespace systolix {
namespace {

// Both roundings rise with the sum and are symmetric about zero. So they agree everywhere if they
// agree on both sides of each step that lands within `steps` of zero.
bool rounds_as_litert(Scaling scaling, double real, int32_t steps) {
  for (int32_t step = 0; step < steps; ++step) {
    const double edge = std::ceil((step + 0.5) / real);
    if (edge >= INT32_MAX) break;
    for (auto sum = static_cast<int32_t>(edge) - 2; sum <= edge; ++sum) {
      const int64_t ours = rounding_shift(int64_t{sum + 1} * scaling.multiplier, scaling.shift);
      if (std::min<int64_t>(ours, steps) != std::min(scale_litert(sum + 1, real), steps))
        return false;
    }
  }
  return true;
}

std::optional<Scaling> litert_scaling(const ProductParams& params, size_t channel) {
  const int32_t steps = std::max(params.range.max - params.output_zero_point,
                                 params.output_zero_point - params.range.min);
  const Scaling nearest = scaling_of(params.multipliers[channel]);
  for (const int64_t nudge : {0, 1, -1}) {
    const int64_t multiplier = std::clamp<int64_t>(nearest.multiplier + nudge, 0, INT32_MAX);
    const Scaling scaling{static_cast<int32_t>(multiplier), nearest.shift};
    if (rounds_as_litert(scaling, params.scales[channel], steps)) return scaling;
  }
  return std::nullopt;
}

}  // namespace

Scaling scaling_of(Multiplier multiplier) {
  SYSTOLIX_CHECK(multiplier.mantissa >= 0);
  // Any larger multiplier saturates every sum but zero, too.
  return {multiplier.mantissa, std::max(31 - multiplier.shift, 0)};
}

std::optional<std::vector<Scaling>> product_scalings(const Graph& graph, const Operator& op) {
  const ProductParams params = product_params(graph, op);
  const bool uniform =
      std::ranges::adjacent_find(params.scales, std::not_equal_to{}) == params.scales.end();
  std::vector<Scaling> scalings(uniform ? 1 : params.scales.size());
  for (size_t channel = 0; channel < scalings.size(); ++channel) {
    const std::optional<Scaling> scaling = params.rounding == Rounding::kLitert
                                               ? litert_scaling(params, channel)
                                               : scaling_of(params.multipliers[channel]);
    if (!scaling) return std::nullopt;
    scalings[channel] = *scaling;
  }
  return scalings;
}

}  // namespace systolix
