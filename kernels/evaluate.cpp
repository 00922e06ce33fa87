#include "kernels/evaluate.h"

#include <algorithm>

#include "core/support/error.h"
#include "kernels/binary.h"
#include "kernels/generate.h"
#include "kernels/move.h"
#include "kernels/normalize.h"
#include "kernels/pool.h"
#include "kernels/product.h"
#include "kernels/reduce.h"
#include "kernels/resize.h"
#include "kernels/unary.h"

namespace systolix {

bool reads_only_shape(const Operator& op) {
  return op.kind == OpKind::kShape || op.kind == OpKind::kRank || op.kind == OpKind::kZerosLike;
}

std::vector<Value> evaluate(const Graph& graph, const Operator& op, std::span<const Value> inputs) {
  SYSTOLIX_CHECK(inputs.size() == op.inputs.size());
  for (size_t i = 0; i < inputs.size() && !reads_only_shape(op); ++i) {
    const Tensor& tensor = graph.input(op, i);
    SYSTOLIX_CHECK(inputs[i].type == tensor.type && inputs[i].shape == tensor.shape &&
                       std::ssize(inputs[i].bytes) == tensor.byte_size(),
                   "input {} of {}", i, name_of(op.kind));
  }

  switch (family_of(op.kind)) {
    case OpFamily::kProduct:
      return {evaluate_product(graph, op, inputs)};
    case OpFamily::kPool:
      return {evaluate_pool(graph, op, inputs[0])};
    case OpFamily::kUnary:
      return {evaluate_unary(graph, op, inputs[0])};
    case OpFamily::kBinary:
    case OpFamily::kComparison:
      return {evaluate_binary(graph, op, inputs[0], inputs[1])};
    case OpFamily::kAddN:
      return {evaluate_add_n(graph, op, inputs)};
    case OpFamily::kSelect:
      return {evaluate_select(graph, op, inputs)};
    case OpFamily::kReduction:
      return {evaluate_reduction(graph, op, inputs[0])};
    case OpFamily::kNormalization:
      return {evaluate_normalization(graph, op, inputs[0])};
    case OpFamily::kResize:
      if (op.kind == OpKind::kResizeBilinear) return {evaluate_bilinear(graph, op, inputs[0])};
      return evaluate_move(graph, op, inputs);
    case OpFamily::kMove:
      return evaluate_move(graph, op, inputs);
    case OpFamily::kReshape:
      return {{inputs[0].type, graph.output(op).shape, inputs[0].bytes}};
    case OpFamily::kGenerator:
      return {evaluate_generator(graph, op, inputs)};
  }
  fail_internal("{} has no kernel", name_of(op.kind));
}

std::vector<Value> evaluate_graph(const Graph& graph, std::span<const Value> inputs,
                                  const TensorObserver& observe) {
  SYSTOLIX_CHECK(inputs.size() == graph.inputs.size());
  const std::vector<TensorUse> uses = find_uses(graph);
  std::vector<Value> values(graph.tensors.size());
  for (size_t i = 0; i < inputs.size(); ++i) values[graph.inputs[i].tensor] = inputs[i];
  const auto value_of = [&](TensorId id) {
    return graph.tensors[id].is_constant() ? graph.tensors[id].value() : values[id];
  };

  for (int index = 0; index < std::ssize(graph.operators); ++index) {
    const Operator& op = graph.operators[index];
    std::vector<Value> operands(op.inputs.size());
    std::ranges::transform(op.inputs, operands.begin(), value_of);
    std::vector<Value> results = evaluate(graph, op, operands);
    for (size_t i = 0; i < results.size(); ++i) {
      if (observe) observe(op, op.outputs[i], results[i]);
      values[op.outputs[i]] = std::move(results[i]);
    }
    for (const TensorId id : op.inputs) {
      if (uses[id].consumers.back() == index && !uses[id].is_output) values[id] = {};
    }
  }

  std::vector<Value> outputs;
  outputs.reserve(graph.outputs.size());
  for (const Port& port : graph.outputs) outputs.push_back(value_of(port.tensor));
  return outputs;
}

}  // namespace systolix
