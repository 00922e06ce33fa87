#include "core/ir/shapes.h"
#include "frontend/edit.h"
#include "frontend/passes/passes.h"

namespace systolix {

void add_n_to_sum(Graph& graph) {
  rewrite_operators(graph, [&](const Operator& op) -> Replacement {
    if (op.kind != OpKind::kAddN || !is_8bit(graph.input(op).type)) return {};
    Shape shape = graph.input(op).shape;
    shape.insert(shape.begin(), static_cast<int32_t>(op.inputs.size()));
    if (!is_within_limits(shape))
      fail("limit-exceeded", "ADD_N (operator {}) has too much input", op.origin);
    const TensorId stack = add_tensor_like(graph, op.inputs[0], shape);
    return {make_operator(OpKind::kPack, op.inputs, {stack}, op, Axis{0}),
            make_operator(OpKind::kSum, {stack}, op.outputs, op, Axes{{0}})};
  });
}

}  // namespace systolix
