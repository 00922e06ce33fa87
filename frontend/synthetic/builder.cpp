#include "frontend/synthetic/builder.h"

#include <cmath>
#include <cstring>

#include "core/ir/limits.h"
#include "core/ir/shapes.h"
#include "core/ir/verify.h"
#include "core/support/arithmetic.h"

namespace systolix {
namespace {

constexpr float kActivationScale = 1.0F / 32;
constexpr float kWeightDeviation = 73.6F;  // of uniform values from -127 to 127

}  // namespace

TensorId SyntheticBuilder::input(const std::string& name, const Shape& shape) {
  graph_.inputs.push_back({activations(name, shape), {}});
  return graph_.inputs.back().tensor;
}

TensorId SyntheticBuilder::convolution(const Layer& layer, Window window, Padding padding,
                                       int32_t filters) {
  const Shape output = slide(layer.input, window, padding, filters);
  const Shape weights{filters, window.height.size, window.width.size, image_shape(layer.input)[3]};
  return product(layer, OpKind::kConv2d, window, weights, output);
}

TensorId SyntheticBuilder::depthwise(const Layer& layer, Window window, Padding padding,
                                     int32_t multiplier) {
  const Shape output =
      slide(layer.input, window, padding, int64_t{image_shape(layer.input)[3]} * multiplier);
  const Shape weights{1, window.height.size, window.width.size, output[3]};
  return product(layer, OpKind::kDepthwiseConv2d, window, weights, output);
}

TensorId SyntheticBuilder::pool(const Layer& layer, OpKind kind, Window window, Padding padding) {
  const Shape output = slide(layer.input, window, padding, image_shape(layer.input)[3]);
  return append(layer, kind, {layer.input}, window, output);
}

TensorId SyntheticBuilder::global_average(const Layer& layer) {
  const Shape shape = image_shape(layer.input);
  return append(layer, OpKind::kMean, {layer.input}, Axes{{1, 2}}, {shape[0], shape[3]});
}

TensorId SyntheticBuilder::dense(const Layer& layer, int32_t units) {
  return matrix_product(layer, graph_.tensors[layer.input].shape[0], units);
}

TensorId SyntheticBuilder::matrix_product(const Layer& layer, int32_t rows, int32_t columns) {
  const int32_t depth = checked_extent(graph_.tensors[layer.input].elements() / rows);
  return product(layer, OpKind::kFullyConnected, FullyConnectedOptions{}, {columns, depth},
                 {rows, columns});
}

TensorId SyntheticBuilder::add(const Layer& layer, TensorId other) {
  return append(layer, OpKind::kAdd, {layer.input, other}, {},
                broadcast_shapes(graph_.tensors[layer.input].shape, graph_.tensors[other].shape));
}

Graph SyntheticBuilder::finish() && {
  const std::vector<TensorUse> uses = find_uses(graph_);
  for (const Operator& op : graph_.operators) {
    if (uses[op.outputs[0]].consumers.empty()) graph_.outputs.push_back({op.outputs[0], {}});
  }
  verify(graph_);
  return std::move(graph_);
}

const Shape& SyntheticBuilder::image_shape(TensorId tensor) const {
  const Shape& shape = graph_.tensors[tensor].shape;
  require(shape.size() == 4, "needs an input of [batch, height, width, channels], not {}",
          to_string(shape));
  return shape;
}

Shape SyntheticBuilder::slide(TensorId input, Window& window, Padding padding,
                              int64_t channels) const {
  const Shape& shape = image_shape(input);
  return {shape[0], place_window(window.height, shape[1], padding),
          place_window(window.width, shape[2], padding), checked_extent(channels)};
}

TensorId SyntheticBuilder::activations(const std::string& name, const Shape& shape) {
  check_shape(shape, DataType::kInt8);
  return graph_.add_tensor({name, DataType::kInt8, shape, {{kActivationScale}, {0}}, std::nullopt});
}

TensorId SyntheticBuilder::product(const Layer& layer, OpKind kind, Options options,
                                   const Shape& weights, const Shape& output) {
  check_shape(weights, DataType::kInt8);
  const int64_t count = element_count(weights);
  weight_bytes_ += count;
  require(weight_bytes_ <= kMaxTensorBytes, "brings the weights to more than {} bytes",
          kMaxTensorBytes);
  std::vector<int8_t> values(round_up(count, sizeof(uint64_t)));
  for (size_t at = 0; at < values.size(); at += sizeof(uint64_t)) {
    const uint64_t bits = random_();
    std::memcpy(&values[at], &bits, sizeof(bits));
  }
  values.resize(count);
  for (int8_t& value : values) value = std::max<int8_t>(value, -127);
  std::vector<int32_t> biases(output.back());
  for (int32_t& bias : biases) bias = static_cast<int32_t>(random_() % 2001) - 1000;

  // He's initialisation: a layer keeps the size of its values, and a ReLU halves their energy.
  const auto terms = static_cast<float>(count) / static_cast<float>(output.back());
  const float gain = layer.activation == Activation::kNone ? 1 : 2;
  const float scale = std::sqrt(gain / terms) / kWeightDeviation;
  const TensorId weight_id = graph_.add_tensor({layer.name + "/weights",
                                                DataType::kInt8,
                                                weights,
                                                {{scale}, {0}},
                                                Bytes(std::move(values))});
  const TensorId bias_id = graph_.add_tensor(
      {layer.name + "/bias", DataType::kInt32, {output.back()}, {}, Bytes(std::move(biases))});
  return append(layer, kind, {layer.input, weight_id, bias_id}, std::move(options), output);
}

TensorId SyntheticBuilder::append(const Layer& layer, OpKind kind, std::vector<TensorId> inputs,
                                  Options options, const Shape& output) {
  const TensorId result = activations(layer.name, output);
  const auto index = static_cast<int32_t>(graph_.operators.size());
  graph_.operators.push_back(
      {kind, std::move(inputs), {result}, std::move(options), layer.activation, index});
  return result;
}

}  // namespace systolix
