#include "runtime/reference.h"

#include "runtime/ports.h"

namespace systolix {

std::vector<Value> run_reference(const Graph& graph, std::span<const Value> inputs,
                                 const TensorObserver& observe) {
  return evaluate_graph(graph, as_sample(tensors_at(graph, graph.inputs), inputs), observe);
}

}  // namespace systolix
