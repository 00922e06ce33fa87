#include "core/ir/graph.h"

#include <fmt/format.h>

#include "core/support/error.h"

namespace systolix {
namespace {

std::string list_tensors(const Graph& graph, const std::vector<TensorId>& ids) {
  std::vector<std::string> items;
  for (const TensorId id : ids) {
    const Tensor& tensor = graph.tensors[id];
    items.push_back(fmt::format("{}{}:{}{}", tensor.is_constant() ? 'c' : 't', id,
                                name_of(tensor.type), to_string(tensor.shape)));
  }
  return fmt::format("{}", fmt::join(items, ", "));
}

// How many elements of `tensor` there are for each index along `axis`.
int64_t elements_per_slice(const Tensor& tensor, int axis) {
  return tensor.shape[axis] == 0 ? 0 : tensor.elements() / tensor.shape[axis];
}

}  // namespace

Value Tensor::value() const {
  SYSTOLIX_CHECK(is_constant(), "tensor '{}'", name);
  return {type, shape, *constant};
}

TensorId Graph::add_tensor(Tensor tensor) {
  tensors.push_back(std::move(tensor));
  return static_cast<TensorId>(tensors.size() - 1);
}

std::vector<TensorUse> find_uses(const Graph& graph) {
  std::vector<TensorUse> uses(graph.tensors.size());
  for (int index = 0; index < std::ssize(graph.operators); ++index) {
    for (const TensorId id : graph.operators[index].inputs) uses[id].consumers.push_back(index);
    for (const TensorId id : graph.operators[index].outputs) uses[id].producer = index;
  }
  for (const Port& port : graph.outputs) uses[port.tensor].is_output = true;
  return uses;
}

int64_t mac_count(const Graph& graph, const Operator& op) {
  switch (op.kind) {
    case OpKind::kConv2d:
    case OpKind::kFullyConnected:
      return graph.output(op).elements() * elements_per_slice(graph.input(op, 1), 0);
    case OpKind::kDepthwiseConv2d:
      return graph.output(op).elements() * elements_per_slice(graph.input(op, 1), 3);
    case OpKind::kTransposeConv:
      return graph.input(op).elements() * elements_per_slice(graph.input(op, 1), 3);
    case OpKind::kBatchMatMul: {
      const Tensor& left = graph.input(op);
      const int depth_axis = left.rank() - (op.get<MatMulOptions>().transpose_left ? 2 : 1);
      return graph.output(op).elements() * left.shape[depth_axis];
    }
    default:
      SYSTOLIX_CHECK(family_of(op.kind) != OpFamily::kProduct, "{} has no count", name_of(op.kind));
      return 0;
  }
}

std::string to_string(const Graph& graph) {
  std::string text;
  for (const Operator& op : graph.operators) {
    text += fmt::format("{} = {}({})\n", list_tensors(graph, op.outputs), name_of(op.kind),
                        list_tensors(graph, op.inputs));
  }
  return text;
}

}  // namespace systolix
