#include "frontend/synthetic/builder.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "core/ir/limits.h"
#include "core/ir/shapes.h"
#include "core/ir/verify.h"
#include "core/support/arithmetic.h"

namespace systolix {
namespace {

constexpr float kInputScale = 1.0F / 32;
constexpr float kUniformSize = 73.6F;  // of uniform values from -127 to 127

// A long chain of layers must not take a scale to zero or to infinity.
constexpr float kLeastSize = 1.0F / 64;
constexpr float kGreatestSize = 64;

bool holds_tokens(const Shape& shape) { return shape.size() == 3; }

// Tokens get the range that they need, since each block of a transformer adds to them. Images and
// features get at most the input's.
Spread spread_for(const Shape& shape, float size) {
  Spread fitted = around_zero(size);
  if (holds_tokens(shape) || fitted.quantization.scales[0] < kInputScale) return fitted;
  return {std::min(size, kUniformSize * kInputScale), {{kInputScale}, {0}}};
}

}  // namespace

TensorId SyntheticBuilder::input(const std::string& name, const Shape& shape) {
  const Spread uniform{kUniformSize * kInputScale, {{kInputScale}, {0}}};
  graph_.inputs.push_back({activations(name, shape, uniform), {}});
  return graph_.inputs.back().tensor;
}

TensorId SyntheticBuilder::convolution(const Layer& layer, Window window, Padding padding,
                                       int32_t filters) {
  const Shape output = slide(layer.input, window, padding, filters);
  const Shape filter{filters, window.height.size, window.width.size, image_shape(layer.input)[3]};
  return product(layer, OpKind::kConv2d, window, filter, output);
}

TensorId SyntheticBuilder::depthwise(const Layer& layer, Window window, Padding padding,
                                     int32_t multiplier) {
  const Shape output =
      slide(layer.input, window, padding, int64_t{image_shape(layer.input)[3]} * multiplier);
  const Shape filter{1, window.height.size, window.width.size, output[3]};
  return product(layer, OpKind::kDepthwiseConv2d, window, filter, output);
}

TensorId SyntheticBuilder::pool(const Layer& layer, OpKind kind, Window window, Padding padding) {
  const Shape output = slide(layer.input, window, padding, image_shape(layer.input)[3]);
  return append(layer, kind, {}, window, output, spread(layer.input));
}

TensorId SyntheticBuilder::global_average(const Layer& layer) {
  if (const Shape input = shape(layer.input); holds_tokens(input)) {
    // What tells the tokens apart averages out.
    return append(layer, OpKind::kMean, {}, Axes{{1}}, {input[0], input[2]},
                  around_zero(spread(layer.input).size / 4));
  }
  const Shape image = image_shape(layer.input);
  return append(layer, OpKind::kMean, {}, Axes{{1, 2}}, {image[0], image[3]}, spread(layer.input));
}

TensorId SyntheticBuilder::dense(const Layer& layer, int32_t units) {
  const Shape input = shape(layer.input);
  return holds_tokens(input) ? token_dense(layer, units) : matrix_product(layer, input[0], units);
}

TensorId SyntheticBuilder::token_dense(const Layer& layer, int32_t units, float gain) {
  const Shape input = shape(layer.input);
  return product(layer, OpKind::kFullyConnected, FullyConnectedOptions{}, {units, input[2]},
                 {input[0], input[1], units}, gain);
}

TensorId SyntheticBuilder::matrix_product(const Layer& layer, int32_t rows, int32_t columns) {
  const int32_t depth = checked_extent(graph_.tensors[layer.input].elements() / rows);
  return product(layer, OpKind::kFullyConnected, FullyConnectedOptions{}, {columns, depth},
                 {rows, columns});
}

TensorId SyntheticBuilder::add(const Layer& layer, TensorId other) {
  const float size = std::hypot(spread(layer.input).size, spread(other).size);
  return binary(layer, OpKind::kAdd, other, spread_for(shape(layer.input), size));
}

TensorId SyntheticBuilder::append(const Layer& layer, OpKind kind,
                                  std::vector<TensorId> other_operands, Options options,
                                  const Shape& output, Spread spread) {
  const TensorId result = activations(layer.name, output, std::move(spread));
  const auto index = static_cast<int32_t>(graph_.operators.size());
  other_operands.insert(other_operands.begin(), layer.input);
  graph_.operators.push_back(
      {kind, std::move(other_operands), {result}, std::move(options), layer.activation, index});
  return result;
}

TensorId SyntheticBuilder::binary(const Layer& layer, OpKind kind, TensorId other,
                                  const Spread& spread) {
  return append(layer, kind, {other}, {}, broadcast_shapes(shape(layer.input), shape(other)),
                spread);
}

TensorId SyntheticBuilder::weights(const std::string& name, const Shape& shape,
                                   const Quantization& quantization) {
  check_shape(shape, DataType::kInt8);
  const int64_t count = element_count(shape);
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
  return graph_.add_tensor({name, DataType::kInt8, shape, quantization, Bytes(std::move(values))});
}

TensorId SyntheticBuilder::scalar(float positive) {
  return graph_.add_tensor(
      {{}, DataType::kInt8, {}, covering(0, positive), Bytes(std::vector<int8_t>{127})});
}

Spread SyntheticBuilder::spread(TensorId tensor) const {
  return {sizes_.at(tensor), graph_.tensors[tensor].quantization};
}

Graph SyntheticBuilder::finish() && {
  const std::vector<TensorUse> uses = find_uses(graph_);
  for (const Operator& op : graph_.operators) {
    if (uses[op.outputs[0]].consumers.empty()) graph_.outputs.push_back({op.outputs[0], {}});
  }
  verify(graph_);
  return std::move(graph_);
}

Shape SyntheticBuilder::image_shape(TensorId tensor) const {
  const Shape& shape = graph_.tensors[tensor].shape;
  require(shape.size() == 4, "needs an input of [batch, height, width, channels], not {}",
          to_string(shape));
  return shape;
}

Shape SyntheticBuilder::slide(TensorId input, Window& window, Padding padding,
                              int64_t channels) const {
  const Shape shape = image_shape(input);
  return {shape[0], place_window(window.height, shape[1], padding),
          place_window(window.width, shape[2], padding), checked_extent(channels)};
}

TensorId SyntheticBuilder::activations(const std::string& name, const Shape& shape, Spread spread) {
  check_shape(shape, DataType::kInt8);
  const TensorId id =
      graph_.add_tensor({name, DataType::kInt8, shape, std::move(spread.quantization), {}});
  sizes_[id] = std::clamp(spread.size, kLeastSize, kGreatestSize);
  return id;
}

TensorId SyntheticBuilder::product(const Layer& layer, OpKind kind, Options options,
                                   const Shape& filter, const Shape& output, float gain) {
  check_shape(filter, DataType::kInt8);
  // He's initialisation: a layer keeps the size of its values, and a ReLU halves their energy.
  const auto terms = static_cast<float>(element_count(filter)) / static_cast<float>(output.back());
  const float energy = layer.activation == Activation::kNone ? 1 : 2;
  const float scale = gain * std::sqrt(energy / terms) / kUniformSize;
  const TensorId weight_id = weights(layer.name + "/weights", filter, {{scale}, {0}});

  std::vector<int32_t> biases(output.back());
  for (int32_t& bias : biases) bias = static_cast<int32_t>(random_() % 2001) - 1000;
  const TensorId bias_id = graph_.add_tensor(
      {layer.name + "/bias", DataType::kInt32, {output.back()}, {}, Bytes(std::move(biases))});
  return append(layer, kind, {weight_id, bias_id}, std::move(options), output,
                spread_for(output, gain * spread(layer.input).size));
}

}  // namespace systolix
