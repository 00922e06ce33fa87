#include "runtime/host/host_step.h"

#include <algorithm>

#include "kernels/evaluate.h"

namespace systolix {

void evaluate_in_place(const PlacedGraph& step, uint8_t* const* regions) {
  const auto locate = [&](const TensorPlace& place) {
    return regions[place.region] + place.offset;
  };
  std::vector<Value> inputs;
  for (size_t i = 0; i < step.inputs.size(); ++i) {
    const Tensor& tensor = step.graph.tensors[step.graph.inputs[i].tensor];
    inputs.push_back(
        {tensor.type, tensor.shape, Bytes::copy_of(locate(step.inputs[i]), tensor.byte_size())});
  }
  const std::vector<Value> outputs = evaluate_graph(step.graph, inputs);
  for (size_t i = 0; i < outputs.size(); ++i) {
    std::copy(outputs[i].bytes.begin(), outputs[i].bytes.end(), locate(step.outputs[i]));
  }
}

}  // namespace systolix
