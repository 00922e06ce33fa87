#include "frontend/edit.h"
#include "frontend/passes/passes.h"
#include "kernels/move.h"
#include "kernels/unary.h"

namespace systolix {

void separate_rescaling(Graph& graph) {
  rewrite_operators(graph, [&](const Operator& op) {
    Replacement steps;
    if (op.kind != OpKind::kConcatenation) return steps;
    Operator join = op;
    for (size_t i = 0; i < op.inputs.size(); ++i) {
      if (!needs_rescaling(graph, op, i)) continue;
      const LookupTable table = rescaling_table(graph.input(op, i), graph.output(op));
      join.inputs[i] = add_tensor_like(graph, op.outputs[0], graph.input(op, i).shape);
      if (const std::optional<Bytes>& constant = graph.input(op, i).constant) {
        graph.tensors[join.inputs[i]].constant = look_up(table, *constant);
      } else {
        steps.push_back(
            make_operator(OpKind::kLookup, {op.inputs[i]}, {join.inputs[i]}, op, table));
      }
    }
    steps.push_back(std::move(join));
    return steps;
  });
}

}  // namespace systolix
