// TFLite's multipliers in the output stage's form.
#pragma once

#include <optional>
#include <vector>

#include "core/ir/graph.h"
#include "core/ir/quantized.h"
#include "kernels/product.h"
#include "scheduler/layer.h"

namespace systolix {

// Whether a product's weights come from the scratchpad. The frontend has turned nearly every
// BATCH_MATMUL with a constant into FULLY_CONNECTED; the rest treat their constant as computed.
inline bool multiplies_two_tensors(const Graph& graph, const Operator& op) {
  return op.kind == OpKind::kBatchMatMul || !graph.input(op, 1).is_constant();
}

// For Rounding::kTwice. The mantissa is not negative.
Scaling scaling_of(Multiplier multiplier);

// Those of a convolution or matrix product: one for each channel, or one if all are equal. Nothing
// if the operator follows LiteRT's rounding and some channel cannot.
std::optional<std::vector<Scaling>> product_scalings(const ProductParams& params);

// The whole output stage of such a product, with the operator's own biases.
OutputStage product_stage(const Graph& graph, const Operator& op, const ProductParams& params);

// TFLite applies a multiplier of 1 or more by shifting the sum left in 32 bits, which can wrap. The
// output stage would saturate instead.
bool can_wrap_in_tflite(const Graph& graph, const Operator& op);

}  // namespace systolix
