// Causal attention replaces the scores of later tokens by a constant. Two bounds do the same:
//
//     SELECT([1 0], x, 5)  =  MINIMUM(MAXIMUM(x, [-128 5]), [127 5])
//
// A bound that changes nothing is left out, as the lower one is if the constant is -128.
#include <algorithm>

#include "core/ir/quantized.h"
#include "core/ir/shapes.h"
#include "frontend/edit.h"
#include "frontend/passes/passes.h"
#include "kernels/block_copy.h"

namespace systolix {
namespace {

// SELECT's input `kept` is computed, and its other two are constant.
class Mask {
 public:
  Mask(const Graph& graph, const Operator& op, size_t kept) : keeps_if_true_(kept == 1) {
    const Tensor& filler = graph.input(op, 3 - kept);
    Value condition = graph.input(op).value();
    condition.shape = aligned_shape(graph, op, 0);
    shape_ = broadcast_shapes(condition.shape, filler.shape);
    condition_ = broadcast(condition, shape_).bytes;
    filler_ = broadcast(filler.value(), shape_).bytes;
  }

  const Shape& shape() const { return shape_; }

  // The filler, with `open` wherever the computed input is kept.
  std::vector<uint8_t> bound(uint8_t open) const {
    std::vector<uint8_t> bytes(filler_.begin(), filler_.end());
    for (size_t i = 0; i < bytes.size(); ++i) {
      if ((condition_.data()[i] != 0) == keeps_if_true_) bytes[i] = open;
    }
    return bytes;
  }

 private:
  bool keeps_if_true_;
  Shape shape_;
  Bytes condition_, filler_;
};

Replacement bounds_for(Graph& graph, const Operator& op, size_t kept) {
  const Mask mask(graph, op, kept);
  const Range range = range_of(graph.output(op).type);
  const TensorId result = op.outputs[0];
  Replacement steps;
  TensorId operand = op.inputs[kept];
  const auto add_bound = [&](OpKind kind, std::vector<uint8_t> bytes, TensorId bounded) {
    const TensorId bound = add_tensor_like(graph, result, mask.shape());
    graph.tensors[bound].constant = Bytes(std::move(bytes));
    steps.push_back(make_operator(kind, {operand, bound}, {bounded}, op));
    operand = bounded;
  };

  const auto lowest = static_cast<uint8_t>(range.min);
  std::vector<uint8_t> lower = mask.bound(lowest);
  if (std::ranges::count(lower, lowest) < std::ssize(lower)) {
    add_bound(OpKind::kMaximum, std::move(lower),
              add_tensor_like(graph, result, graph.output(op).shape));
  }
  add_bound(OpKind::kMinimum, mask.bound(static_cast<uint8_t>(range.max)), result);
  return steps;
}

}  // namespace

void mask_to_bounds(Graph& graph) {
  rewrite_operators(graph, [&](const Operator& op) -> Replacement {
    if (family_of(op.kind) != OpFamily::kSelect || !is_8bit(graph.output(op).type) ||
        !graph.input(op).is_constant()) {
      return {};
    }
    for (const size_t kept : {1, 2}) {
      if (graph.input(op, 3 - kept).is_constant()) return bounds_for(graph, op, kept);
    }
    return {};
  });
}

}  // namespace systolix
