#include <algorithm>

#include "frontend/edit.h"
#include "frontend/passes/passes.h"
#include "kernels/move.h"

namespace systolix {
namespace {

Operator keep_live_outputs(const Graph& graph, const Operator& op, const std::vector<bool>& live) {
  std::vector<TensorId> outputs;
  std::vector<int32_t> new_positions;
  for (const TensorId id : op.outputs) {
    new_positions.push_back(static_cast<int32_t>(outputs.size()));
    if (live[id]) outputs.push_back(id);
  }
  CopyList copies = block_copies(graph, op);
  std::erase_if(copies, [&](const BlockCopy& copy) { return !live[op.outputs[copy.output]]; });
  for (BlockCopy& copy : copies) copy.output = new_positions[copy.output];
  return make_operator(OpKind::kCopy, op.inputs, std::move(outputs), op, std::move(copies));
}

}  // namespace

void remove_dead_code(Graph& graph) {
  std::vector<bool> live(graph.tensors.size());
  for (const Port& port : graph.outputs) live[port.tensor] = true;
  const auto is_live = [&](TensorId id) -> bool { return live[id]; };

  std::vector<Operator> kept;
  for (auto op = graph.operators.rbegin(); op != graph.operators.rend(); ++op) {
    if (std::ranges::none_of(op->outputs, is_live)) continue;
    for (const TensorId id : op->inputs) live[id] = true;
    kept.push_back(std::ranges::all_of(op->outputs, is_live) ? std::move(*op)
                                                             : keep_live_outputs(graph, *op, live));
  }
  std::ranges::reverse(kept);
  graph.operators = std::move(kept);
}

}  // namespace systolix
