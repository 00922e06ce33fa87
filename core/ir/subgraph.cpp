#include "core/ir/subgraph.h"

#include <algorithm>
#include <map>

namespace systolix {

Subgraph extract_subgraph(const Graph& graph, const std::vector<TensorUse>& uses,
                          std::span<const int> operators) {
  Subgraph part;
  std::map<TensorId, TensorId> new_ids;
  const auto adopt = [&](TensorId id) {
    part.original_ids.push_back(id);
    return new_ids[id] = part.graph.add_tensor(graph.tensors[id]);
  };
  const auto is_inside = [&](int index) { return std::ranges::binary_search(operators, index); };

  for (const int index : operators) {
    Operator op = graph.operators[index];
    for (TensorId& id : op.inputs) {
      if (!new_ids.contains(id)) {
        const TensorId new_id = adopt(id);
        if (!graph.tensors[id].is_constant()) part.graph.inputs.push_back({new_id, {}});
      }
      id = new_ids[id];
    }
    for (TensorId& id : op.outputs) {
      const bool escapes =
          uses[id].is_output || !std::ranges::all_of(uses[id].consumers, is_inside);
      id = adopt(id);
      if (escapes) part.graph.outputs.push_back({id, {}});
    }
    part.graph.operators.push_back(std::move(op));
  }
  return part;
}

}  // namespace systolix
