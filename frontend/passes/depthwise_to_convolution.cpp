#include <algorithm>

#include "frontend/edit.h"
#include "frontend/passes/passes.h"
#include "kernels/block_copy.h"
#include "kernels/product.h"

namespace systolix {

void depthwise_to_convolution(Graph& graph) {
  for (Operator& op : graph.operators) {
    if (op.kind != OpKind::kDepthwiseConv2d || graph.input(op).shape[3] != 1 ||
        !graph.input(op, 1).is_constant())
      continue;

    Value channels_first = transpose(graph.input(op, 1).value(), {3, 1, 2, 0});
    const int32_t zero_point = product_params(graph, op).weight_zero_point;
    op.kind = OpKind::kConv2d;
    op.inputs[1] = add_tensor_like(graph, op.inputs[1], channels_first.shape);
    Tensor& weights = graph.tensors[op.inputs[1]];
    weights.constant = std::move(channels_first.bytes);
    weights.quantization.axis = 0;
    std::ranges::fill(weights.quantization.zero_points, zero_point);
  }
}

}  // namespace systolix
