#include <algorithm>

#include "core/support/error.h"
#include "frontend/edit.h"
#include "frontend/passes/passes.h"
#include "kernels/evaluate.h"

namespace systolix {
namespace {

// A few bytes of model can describe a huge constant.
int64_t folding_allowance(const Graph& graph) {
  int64_t bytes = int64_t{128} << 20;
  for (const Tensor& tensor : graph.tensors) {
    if (tensor.is_constant()) bytes += 4 * tensor.byte_size();
  }
  return bytes;
}

bool is_foldable(const Graph& graph, const Operator& op) {
  return reads_only_shape(op) || std::ranges::all_of(op.inputs, [&](TensorId id) {
           return graph.tensors[id].is_constant();
         });
}

std::vector<Value> fold(const Graph& graph, const Operator& op) {
  std::vector<Value> inputs(op.inputs.size());
  for (size_t i = 0; i < inputs.size() && !reads_only_shape(op); ++i)
    inputs[i] = graph.input(op, i).value();
  return evaluate(graph, op, inputs);
}

}  // namespace

void fold_constants(Graph& graph) {
  const std::vector<TensorUse> uses = find_uses(graph);
  int64_t allowance = folding_allowance(graph);
  std::vector<Operator> kept;
  const auto define = [&](const Operator& op, TensorId id, Bytes bytes) {
    // An output still needs an operator to write it.
    const TensorId constant =
        uses[id].is_output ? add_tensor_like(graph, id, graph.tensors[id].shape) : id;
    graph.tensors[constant].constant = std::move(bytes);
    if (constant != id) kept.push_back(make_operator(OpKind::kReshape, {constant}, {id}, op));
  };

  for (Operator& op : graph.operators) {
    int64_t output_bytes = 0;
    for (const TensorId id : op.outputs) output_bytes += graph.tensors[id].byte_size();
    if (output_bytes > 0 && !is_foldable(graph, op)) {
      kept.push_back(std::move(op));
      continue;
    }
    allowance -= output_bytes;
    if (allowance < 0) {
      fail("limit-exceeded", "{} (operator {}) makes constants far larger than the model's own",
           name_of(op.kind), op.origin);
    }
    std::vector<Value> results =
        output_bytes > 0 ? fold(graph, op) : std::vector<Value>(op.outputs.size());
    for (size_t i = 0; i < results.size(); ++i)
      define(op, op.outputs[i], std::move(results[i].bytes));
  }
  graph.operators = std::move(kept);
}

}  // namespace systolix
