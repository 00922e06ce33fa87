// Reductions (OpFamily::kReduction), and ADD_N, which is the SUM of its stacked inputs.
#pragma once

#include <span>

#include "core/ir/graph.h"
#include "core/ir/quantized.h"

namespace systolix {

// An 8-bit MEAN, SUM or ADD_N. REDUCE_MAX and REDUCE_MIN work on stored values.
struct SumParams {
  int64_t count = 0;  // of inputs to each output
  int32_t input_zero_point = 0;
  Multiplier multiplier;  // MEAN's holds the division, so its mantissa may be below 2^30
  int32_t output_zero_point = 0;
  Range range;

  // The result for a sum of `count` stored values.
  int32_t requantize(int64_t sum) const {
    const auto centered = static_cast<int32_t>(sum - count * input_zero_point);
    return range.clamp(int64_t{scale_double_rounding(centered, multiplier)} + output_zero_point);
  }
};

SumParams sum_params(const Graph& graph, const Operator& op);

Value evaluate_reduction(const Graph& graph, const Operator& op, const Value& input);
Value evaluate_add_n(const Graph& graph, const Operator& op, std::span<const Value> inputs);

}  // namespace systolix
