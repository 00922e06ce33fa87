#include "sim/reference.h"

#include "core/error.h"

namespace systolix {

std::vector<Value> run_reference(const Graph& graph, std::span<const Value> inputs,
                                 const TensorObserver& observe) {
  if (inputs.size() != graph.inputs.size()) {
    fail("bad-input", "the model takes {} inputs, not {}", graph.inputs.size(), inputs.size());
  }
  for (size_t i = 0; i < inputs.size(); ++i) {
    const Tensor& tensor = graph.tensors[graph.inputs[i].tensor];
    if (inputs[i].type != tensor.type || inputs[i].shape != tensor.shape) {
      fail("bad-input", "input '{}' takes {}{}, not {}{}", tensor.name, name_of(tensor.type),
           to_string(tensor.shape), name_of(inputs[i].type), to_string(inputs[i].shape));
    }
  }
  return evaluate_graph(graph, inputs, observe);
}

}  // namespace systolix
