#include <algorithm>

#include "core/ir/subgraph.h"
#include "frontend/edit.h"
#include "frontend/passes/passes.h"
#include "kernels/binary.h"
#include "kernels/evaluate.h"

namespace systolix {
namespace {

// What the operators of `island` give for each pair of bytes, laid out as binary_table does.
Bytes tabulate_pairs(const Graph& graph, const std::vector<TensorUse>& uses,
                     const std::vector<int>& island, TensorId left) {
  constexpr int32_t kPairs = 256 * 256;
  Subgraph part = extract_subgraph(graph, uses, island);
  for (Tensor& tensor : part.graph.tensors) tensor.shape = {kPairs};
  part.graph.outputs = {{part.graph.operators.back().outputs[0], {}}};

  std::vector<Value> inputs;
  for (const Port& port : part.graph.inputs) {
    std::vector<uint8_t> bytes(kPairs);
    for (int pair = 0; pair < kPairs; ++pair)
      bytes[pair] = part.original_ids[port.tensor] == left ? pair / 256 : pair % 256;
    inputs.push_back({part.graph.tensors[port.tensor].type, {kPairs}, Bytes(std::move(bytes))});
  }
  return evaluate_graph(part.graph, inputs)[0].bytes;
}

}  // namespace

void requantize_add_n(Graph& graph) {
  const std::vector<TensorUse> uses = find_uses(graph);
  rewrite_operators(graph, [&](const Operator& op) -> Replacement {
    if (op.kind != OpKind::kQuantize) return {};
    std::vector<int> island{uses[op.outputs[0]].producer.value_or(0)};
    const auto take_producer = [&](TensorId id, OpKind kind) -> const Operator* {
      const std::optional<int> index = uses[id].producer;
      if (!index || graph.operators[*index].kind != kind) return nullptr;
      island.push_back(*index);
      return &graph.operators[*index];
    };
    const Operator* sum = take_producer(op.inputs[0], OpKind::kAddN);
    if (sum == nullptr || sum->inputs.size() != 2) return {};

    Operator add = make_operator(OpKind::kAdd, {}, op.outputs, *sum);
    for (const TensorId id : sum->inputs) {
      const Operator* source = take_producer(id, OpKind::kDequantize);
      if (source == nullptr || graph.input(*source).type != graph.output(op).type) return {};
      add.inputs.push_back(source->inputs[0]);
    }
    if (add.inputs[0] == add.inputs[1]) return {};  // a function of one tensor: see form_lookups
    std::ranges::sort(island);
    if (tabulate_pairs(graph, uses, island, add.inputs[0]) != Bytes(binary_table(graph, add)))
      return {};
    return {add};
  });
}

}  // namespace systolix
