#pragma once

#include <span>
#include <vector>

#include "core/ir/graph.h"

namespace systolix {

// Some operators of a graph as a graph of their own, with only the tensors that they use.
struct Subgraph {
  // Its inputs are the tensors that come from outside, in the order of first use. Its outputs are
  // those that other operators or the user read, in the order of writing.
  Graph graph;
  std::vector<TensorId> original_ids;  // for each tensor of `graph`
};

// `operators` are ascending indices, and `uses` is find_uses(graph).
Subgraph extract_subgraph(const Graph& graph, const std::vector<TensorUse>& uses,
                          std::span<const int> operators);

}  // namespace systolix
