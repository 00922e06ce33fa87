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

// Each tensor's own id, as the start of a map between tensors.
std::vector<TensorId> all_tensors(const Graph& graph) {
  std::vector<TensorId> ids(graph.tensors.size());
  std::iota(ids.begin(), ids.end(), 0);
  return ids;
}

// Where a reshape changes nothing, the operator before it can write the reshape's result. That is
// worth doing if the result is an output, which saves a copy, or is the older of the two tensors,
// which is the one that the model knows.
void write_results_directly(Graph& graph) {
  const std::vector<TensorUse> uses = find_uses(graph);
  std::vector<TensorId*> written_by(graph.tensors.size());  // each one's place among the outputs
  for (Operator& op : graph.operators) {
    for (TensorId& id : op.outputs) written_by[id] = &id;
    if (!is_idle_reshape(graph, op)) continue;
    const TensorId input = op.inputs[0], output = op.outputs[0];
    if (written_by[input] == nullptr || !uses[input].has_one_reader() ||
        !(uses[output].is_output || output < input))
      continue;
    *written_by[input] = output;
    std::swap(op.inputs[0], op.outputs[0]);  // now dead
  }
}

void read_past_idle_reshapes(Graph& graph) {
  std::vector<TensorId> source = all_tensors(graph);
  for (Operator& op : graph.operators) {
    for (TensorId& id : op.inputs) id = source[id];
    if (is_idle_reshape(graph, op)) source[op.outputs[0]] = op.inputs[0];
  }
}

}  // namespace

void simplify_reshapes(Graph& graph) {
  // For each tensor, the first one that holds the same bytes.
  std::vector<TensorId> original = all_tensors(graph);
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
