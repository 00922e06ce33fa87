// Convolutions and matrix products (OpFamily::kProduct).
#pragma once

#include <span>
#include <vector>

#include "core/ir/graph.h"
#include "core/ir/quantized.h"

namespace systolix {

// sum = bias[c] + the sum of (x - input_zero_point) * (w - weight_zero_point), in 32 bits;
// y = the sum, scaled for channel c, plus output_zero_point and cut to the range. In BATCH_MATMUL
// the right operand plays the weights, and there is no bias.
struct ProductParams {
  int32_t input_zero_point = 0;
  int32_t weight_zero_point = 0;  // 0 where TFLite ignores the stored one
  int32_t output_zero_point = 0;
  Range range;
  Rounding rounding = Rounding::kDouble;
  std::vector<double> scales;           // one for each output channel; what kLitert multiplies by
  std::vector<Multiplier> multipliers;  // the same, in fixed point
};

ProductParams product_params(const Graph& graph, const Operator& op);

Value evaluate_product(const Graph& graph, const Operator& op, std::span<const Value> inputs);

}  // namespace systolix
