#include <algorithm>
#include <numeric>
#include <optional>

#include "frontend/edit.h"
#include "frontend/passes/passes.h"
#include "kernels/block_copy.h"
#include "kernels/move.h"

namespace systolix {
namespace {

// The input whose bytes are the whole result of `op`.
std::optional<TensorId> reshaped_input(const Graph& graph, const Operator& op) {
  if (op.outputs.size() != 1 || !is_move(graph, op)) return std::nullopt;
  const CopyList copies = block_copies(graph, op);
  if (copies.size() != 1 || !is_sequential(copies[0])) return std::nullopt;
  const TensorId input = op.inputs[copies[0].input];
  return graph.tensors[input].elements() == graph.output(op).elements() ? std::optional(input)
                                                                        : std::nullopt;
}

bool is_idle_reshape(const Graph& graph, const Operator& op) {
  return op.kind == OpKind::kReshape && graph.input(op).shape == graph.output(op).shape &&
         graph.input(op).quantization == graph.output(op).quantization;
}

// Where a reshape changes nothing, its producer can write its result. That is worth doing for an
// output, which saves a copy, and for the older tensor, which is the one that the model knows.
void write_results_directly(Graph& graph) {
  const std::vector<TensorUse> uses = find_uses(graph);
  for (Operator& op : graph.operators) {
    if (!is_idle_reshape(graph, op)) continue;
    const TensorUse& use = uses[op.inputs[0]];
    if (!use.producer || !use.has_one_reader() ||
        !(uses[op.outputs[0]].is_output || op.outputs[0] < op.inputs[0]))
      continue;
    std::ranges::replace(graph.operators[*use.producer].outputs, op.inputs[0], op.outputs[0]);
    std::swap(op.inputs, op.outputs);  // now dead
  }
}

void read_past_idle_reshapes(Graph& graph) {
  const std::vector<TensorUse> uses = find_uses(graph);
  for (const Operator& op : graph.operators) {
    if (!is_idle_reshape(graph, op)) continue;
    for (const int reader : uses[op.outputs[0]].consumers) {
      std::ranges::replace(graph.operators[reader].inputs, op.outputs[0], op.inputs[0]);
    }
  }
}

}  // namespace

void simplify_reshapes(Graph& graph) {
  // For each tensor, the first one that holds the same bytes.
  std::vector<TensorId> original(graph.tensors.size());
  std::iota(original.begin(), original.end(), 0);
  for (Operator& op : graph.operators) {
    if (const std::optional<TensorId> input = reshaped_input(graph, op)) {
      original[op.outputs[0]] = original[*input];
      op = make_operator(OpKind::kReshape, {original[*input]}, op.outputs, op);
    }
  }
  remove_dead_code(graph);
  write_results_directly(graph);
  remove_dead_code(graph);
  read_past_idle_reshapes(graph);
}

}  // namespace systolix
