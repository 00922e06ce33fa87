// The graph IR: plain data, with every shape static.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/ir/op_kind.h"
#include "core/ir/options.h"
#include "core/ir/value.h"

namespace systolix {

// real = scale * (stored - zero_point), for the whole tensor or for each slice along `axis`.
struct Quantization {
  std::vector<float> scales;  // empty if the tensor is not quantized
  std::vector<int32_t> zero_points;
  int32_t axis = 0;

  bool empty() const { return scales.empty(); }
  bool per_channel() const { return scales.size() > 1; }
  bool operator==(const Quantization&) const = default;
};

// An index into Graph::tensors. A model's tensors keep their indices; new ones are appended.
using TensorId = int32_t;

struct Tensor {
  std::string name;
  DataType type = DataType::kInt8;
  Shape shape;
  Quantization quantization;
  std::optional<Bytes> constant;

  int rank() const { return static_cast<int>(shape.size()); }
  int64_t elements() const { return element_count(shape); }
  int64_t byte_size() const { return elements() * size_of(type); }
  bool is_constant() const { return constant.has_value(); }
  Value value() const;  // of a constant

  // The per-tensor parameters; 1 and 0 if the tensor is not quantized.
  float scale() const { return quantization.empty() ? 1 : quantization.scales[0]; }
  int32_t zero_point() const { return quantization.empty() ? 0 : quantization.zero_points[0]; }
};

struct Operator {
  OpKind kind = OpKind::kReshape;
  std::vector<TensorId> inputs;
  std::vector<TensorId> outputs;
  Options options;
  Activation activation = Activation::kNone;  // fused
  int32_t origin = 0;  // index of the model's operator; where several became one, of the last

  template <typename T>
  const T& get() const {
    return std::get<T>(options);
  }
};

// What a model's metadata says of an image: real = (pixel - mean) / deviation, for pixels from 0 to
// 255. Each list has one number, or one for each channel.
struct Normalization {
  std::vector<float> mean;
  std::vector<float> deviation;

  bool empty() const { return mean.empty() && deviation.empty(); }
  bool operator==(const Normalization&) const = default;
};

// An input or output of a graph.
struct Port {
  TensorId tensor = 0;
  std::string signature_name;        // empty if the model gives none
  Normalization normalization = {};  // likewise
};

// Each tensor has at most one producer, which comes before its consumers. Tensors that nothing
// refers to may remain, and mean nothing.
struct Graph {
  std::vector<Tensor> tensors;
  std::vector<Operator> operators;
  std::vector<Port> inputs;
  std::vector<Port> outputs;

  const Tensor& input(const Operator& op, size_t position = 0) const {
    return tensors[op.inputs.at(position)];
  }
  const Tensor& output(const Operator& op, size_t position = 0) const {
    return tensors[op.outputs.at(position)];
  }

  // Invalidates references to tensors.
  TensorId add_tensor(Tensor tensor);
};

// Who writes and who reads one tensor, as indices into Graph::operators.
struct TensorUse {
  std::optional<int> producer;
  std::vector<int> consumers;  // ascending, one entry for each operand that reads the tensor
  bool is_output = false;      // of the graph

  bool has_one_reader() const { return consumers.size() == 1 && !is_output; }
};

// Indexed by TensorId.
std::vector<TensorUse> find_uses(const Graph& graph);

// The multiply-accumulates of a convolution or matrix product, padding included; otherwise 0.
int64_t mac_count(const Graph& graph, const Operator& op);

// One line for each operator, for tests and debugging.
std::string to_string(const Graph& graph);

}  // namespace systolix
