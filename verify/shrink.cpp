#include "verify/shrink.h"

#include <numeric>

#include "core/ir/subgraph.h"

namespace systolix {
namespace {

Graph without_operators(const Graph& graph, size_t first, size_t count) {
  std::vector<int> kept(graph.operators.size());
  std::iota(kept.begin(), kept.end(), 0);
  std::erase_if(kept, [&](size_t index) { return index >= first && index < first + count; });
  Graph part = extract_subgraph(graph, find_uses(graph), kept).graph;
  for (int32_t index = 0; Operator & op : part.operators) op.origin = index++;
  return part;
}

}  // namespace

// Delta debugging: takes out runs of operators, and halves their length when none can go.
Graph shrink(Graph graph, const std::function<bool(const Graph&)>& fails) {
  for (size_t run = graph.operators.size() / 2; run > 0;) {
    const size_t before = graph.operators.size();
    for (size_t first = 0; first < graph.operators.size() && run < graph.operators.size();) {
      Graph part = without_operators(graph, first, run);
      if (!part.outputs.empty() && fails(part)) {
        graph = std::move(part);
      } else {
        first += run;
      }
    }
    if (graph.operators.size() == before) run /= 2;
  }
  return graph;
}

}  // namespace systolix
