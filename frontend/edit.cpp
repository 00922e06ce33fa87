#include "frontend/edit.h"

#include <utility>

namespace systolix {

TensorId add_zero_bias(Graph& graph, int32_t channels) {
  return graph.add_tensor(
      {"zero bias", DataType::kInt32, {channels}, {}, Bytes(std::vector<int32_t>(channels))});
}

TensorId add_tensor_like(Graph& graph, TensorId model, Shape shape) {
  const Tensor& like = graph.tensors[model];
  return graph.add_tensor({like.name + "'", like.type, std::move(shape), like.quantization, {}});
}

Operator make_operator(OpKind kind, std::vector<TensorId> inputs, std::vector<TensorId> outputs,
                       const Operator& replaced, Options options) {
  return {
      kind,           std::move(inputs), std::move(outputs), std::move(options), Activation::kNone,
      replaced.origin};
}

void rewrite_operators(Graph& graph, const std::function<Replacement(const Operator&)>& rewrite) {
  std::vector<Operator> rewritten;
  for (const Operator& op : graph.operators) {
    Replacement replacement = rewrite(op);
    if (replacement.empty()) rewritten.push_back(op);
    for (Operator& part : replacement) rewritten.push_back(std::move(part));
  }
  graph.operators = std::move(rewritten);
}

}  // namespace systolix
