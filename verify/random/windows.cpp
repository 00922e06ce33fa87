// Makers of convolutions, FULLY_CONNECTED, pools and resizes.
#include <algorithm>
#include <cmath>
#include <utility>

#include "core/ir/quantized.h"
#include "core/support/arithmetic.h"
#include "verify/random/makers.h"

namespace systolix::random_graphs {
namespace {

constexpr int kLongestWindow = 600;

// A window's axis and the positions that it takes.
struct Sweep {
  WindowAxis axis;
  int positions = 1;
};

enum class Padding : uint8_t { kSame, kValid, kFree };

WindowAxis any_axis(Builder& builder, int extent, bool may_dilate) {
  Dice& dice = builder.dice();
  WindowAxis axis{dice.of({1, 1, 2, 3, 3, 3, 3, 4, 5, 5, 7, 9}), dice.of({1, 1, 1, 1, 2, 2, 3, 5}),
                  may_dilate ? dice.of({1, 1, 1, 1, 1, 1, 2, 3}) : 1};
  if (builder.is_extreme()) {
    int32_t& parameter =
        *dice.of({&axis.size, &axis.stride, may_dilate ? &axis.dilation : &axis.size});
    parameter = dice.between(1, std::clamp(extent, 80, kLongestWindow));
  }
  return axis;
}

Sweep sweep(Dice& dice, WindowAxis axis, int extent, Padding padding) {
  if (padding == Padding::kFree) {
    axis.padding = dice.between(0, axis.span() + 2);
    extent += axis.padding + dice.between(0, axis.span() + 2);
  } else if (padding == Padding::kSame || axis.span() > extent) {
    const auto positions = static_cast<int>(ceil_div(extent, axis.stride));
    axis.padding = std::max((positions - 1) * axis.stride + axis.span() - extent, 0) / 2;
    return {axis, positions};
  }
  need(extent >= axis.span());
  return {axis, (extent - axis.span()) / axis.stride + 1};
}

// Over the height and the width. A pool is neither dilated nor padded beyond its window.
std::pair<Sweep, Sweep> any_sweeps(Builder& builder, const Shape& image, bool is_pool) {
  Dice& dice = builder.dice();
  const Padding padding = dice.of({Padding::kSame, Padding::kSame, Padding::kSame, Padding::kValid,
                                   is_pool ? Padding::kValid : Padding::kFree});
  const WindowAxis height = any_axis(builder, image[1], !is_pool);
  const WindowAxis width = dice.one_in(3) ? any_axis(builder, image[2], !is_pool) : height;
  return {sweep(dice, height, image[1], padding), sweep(dice, width, image[2], padding)};
}

// Each value lies within `reach` of the zero point.
TensorId constant_weights(Builder& builder, OpKind kind, DataType type, const Shape& shape,
                          int reach) {
  Dice& dice = builder.dice();
  const int channel_axis = kind == OpKind::kDepthwiseConv2d ? 3 : 0;
  const int channels = shape[channel_axis];
  const float scale = builder.any_scale();
  Quantization quantization{{scale}, {type == DataType::kInt8 ? 0 : dice.between(96, 160)}};
  if (type == DataType::kInt8 && channels > 1 && !dice.one_in(4)) {
    quantization.axis = channel_axis;
    quantization.zero_points.resize(channels);
    quantization.scales.resize(channels);
    for (float& each : quantization.scales) each = scale * dice.of({0.5F, 0.7F, 1.0F, 1.9F});
  }
  const Range range = range_of(type);
  const int zero = quantization.zero_points[0];
  std::vector<uint8_t> weights(element_count(shape));
  for (uint8_t& weight : weights) {
    weight = dice.between(range.clamp(zero - reach), range.clamp(zero + reach));
  }
  return builder.constant({{}, type, shape, quantization, Bytes(std::move(weights))});
}

TensorId computed_weights(Builder& builder, OpKind kind, DataType type, const Shape& shape) {
  const TensorId id = computed(builder, type, shape);
  Tensor weights = builder.tensor(id);
  if (kind != OpKind::kConv2d || type != DataType::kInt8 || weights.zero_point() == 0) return id;
  weights.quantization = {{2 * weights.scale()}, {0}};  // TFLite's kernel takes no zero point
  return builder.add(operation(OpKind::kQuantize, {id}), {weights})[0];
}

// Adds weights of `shape`, biases, and the operator. Its channels are the last axis of `output`.
TensorId add_product(Builder& builder, Operator op, const Shape& shape, const Shape& output,
                     Weights source) {
  Dice& dice = builder.dice();
  const Tensor input = builder.tensor(op.inputs[0]);
  const int channels = output.back();
  const int64_t terms = element_count(shape) / channels;
  builder.afford(element_count(output) * terms);

  // Small weights make large multipliers, with which rounding matters most.
  const bool is_computed = source == Weights::kComputed;
  const int reach = is_computed ? 255 : dice.of({2, 16, 255, 255, 255});
  const TensorId weights = is_computed
                               ? computed_weights(builder, op.kind, input.type, shape)
                               : constant_weights(builder, op.kind, input.type, shape, reach);
  const auto typical_sum = static_cast<int>(48 * std::min(reach, 128) * std::sqrt(terms));
  std::vector<int32_t> biases(channels);  // zeros are what a model without biases is given
  if (!is_computed || dice.one_in(2)) {
    for (int32_t& bias : biases) bias = dice.between(-typical_sum, typical_sum);
  }

  op.inputs.push_back(weights);
  op.inputs.push_back(builder.integers({channels}, std::move(biases)));
  op.activation = any_activation(dice);
  const float step =
      input.scale() * builder.tensor(weights).scale() * static_cast<float>(typical_sum) / 8;
  return builder.add_fitted(std::move(op), output, input.type, step);
}

TensorId add_fully_connected(Builder& builder, TensorId data, int depth, const Shape& output,
                             Weights source) {
  const FullyConnectedOptions options{builder.dice().of({Rounding::kDouble, Rounding::kLitert})};
  return add_product(builder, operation(OpKind::kFullyConnected, {data}, options),
                     {output.back(), depth}, output, source);
}

void add_any_fully_connected(Builder& builder, Weights source) {
  Dice& dice = builder.dice();
  const TensorId data = builder.pick();
  Shape output = builder.shape(data);
  int depth = output.back();
  if (dice.one_in(2)) {
    const auto elements = static_cast<int>(element_count(output));
    depth = dice.one_in(2) ? elements : dice.divisor_of(elements);
    output = {elements / depth, depth};
  }
  output.back() = any_channels(builder);
  add_fully_connected(builder, data, depth, output, source);
}

TensorId add_convolution(Builder& builder, OpKind kind, TensorId image,
                         const std::pair<Sweep, Sweep>& sweeps, int channels,
                         int convolution_groups = 1, Weights source = Weights::kConstant) {
  const auto& [height, width] = sweeps;
  const Shape input = builder.shape(image);
  Shape weights{channels, height.axis.size, width.axis.size, input[3] / convolution_groups};
  if (kind == OpKind::kDepthwiseConv2d) weights = {1, weights[1], weights[2], channels};
  return add_product(builder, operation(kind, {image}, Window{height.axis, width.axis}), weights,
                     {input[0], height.positions, width.positions, channels}, source);
}

Sweep transposed_sweep(Builder& builder, int extent) {
  Dice& dice = builder.dice();
  WindowAxis axis = any_axis(builder, extent, false);
  const int overhang = std::max(axis.size - axis.stride, 0);
  if (dice.one_in(2)) return {axis, extent * axis.stride + overhang};
  const int cut = dice.one_in(4) ? dice.below(axis.stride) : 0;
  axis.padding = std::max(axis.size - axis.stride + cut, 0) / 2;
  return {axis, extent * axis.stride - cut};
}

}  // namespace

int any_channels(Builder& builder) {
  Dice& dice = builder.dice();
  if (builder.is_extreme()) return dice.between(200, 5000);
  return dice.one_in(3) ? 4 * dice.any_size(32) : dice.any_size(100);
}

TensorId project_rows(Builder& builder, TensorId data, int channels) {
  Shape output = builder.shape(data);
  const int depth = std::exchange(output.back(), channels);
  return add_fully_connected(builder, data, depth, output, Weights::kConstant);
}

TensorId convolve_in_place(Builder& builder, TensorId image, int channels) {
  Dice& dice = builder.dice();
  const Shape input = builder.shape(image);
  const bool is_depthwise = channels == input[3] && dice.one_in(2);
  const WindowAxis axis{is_depthwise ? dice.of({3, 3, 5}) : dice.of({1, 1, 3})};
  return add_convolution(
      builder, is_depthwise ? OpKind::kDepthwiseConv2d : OpKind::kConv2d, image,
      {sweep(dice, axis, input[1], Padding::kSame), sweep(dice, axis, input[2], Padding::kSame)},
      channels);
}

void make_convolution(Builder& builder) {
  const TensorId image = builder.pick_image();
  const Shape input = builder.shape(image);
  const int convolution_groups = builder.dice().one_in(5) ? builder.dice().divisor_of(input[3]) : 1;
  const auto channels = static_cast<int>(round_up(any_channels(builder), convolution_groups));
  add_convolution(builder, OpKind::kConv2d, image, any_sweeps(builder, input, false), channels,
                  convolution_groups);
}

void make_computed_convolution(Builder& builder) {
  Dice& dice = builder.dice();
  const TensorId image = builder.pick_image();
  const Shape input = builder.shape(image);
  const int convolution_groups = dice.one_in(8) ? dice.divisor_of(input[3]) : 1;
  const auto channels = static_cast<int>(round_up(any_channels(builder), convolution_groups));
  // Some exporters spell a matrix product as a 1x1 convolution.
  const auto sweeps = dice.one_in(3) ? std::pair{Sweep{{}, input[1]}, Sweep{{}, input[2]}}
                                     : any_sweeps(builder, input, false);
  add_convolution(builder, OpKind::kConv2d, image, sweeps, channels, convolution_groups,
                  Weights::kComputed);
}

void make_depthwise(Builder& builder) {
  const TensorId image = builder.pick_image();
  const Shape input = builder.shape(image);
  const int channels = input[3] * (builder.dice().one_in(4) ? builder.dice().any_size(20) : 1);
  add_convolution(builder, OpKind::kDepthwiseConv2d, image, any_sweeps(builder, input, false),
                  channels);
}

void make_transposed_convolution(Builder& builder) {
  const TensorId image = builder.pick_image();
  const Shape input = builder.shape(image);
  const int channels = any_channels(builder);
  add_convolution(builder, OpKind::kTransposeConv, image,
                  {transposed_sweep(builder, input[1]), transposed_sweep(builder, input[2])},
                  channels);
}

void make_fully_connected(Builder& builder) {
  add_any_fully_connected(builder, Weights::kConstant);
}

void make_computed_fully_connected(Builder& builder) {
  add_any_fully_connected(builder, Weights::kComputed);
}

void make_pool(Builder& builder) {
  Dice& dice = builder.dice();
  const TensorId image = builder.pick_image();
  const Shape input = builder.shape(image);
  const auto [height, width] = dice.one_in(8) ? std::pair{Sweep{{input[1]}}, Sweep{{input[2]}}}
                                              : any_sweeps(builder, input, true);
  const Shape output{input[0], height.positions, width.positions, input[3]};
  builder.afford(element_count(output) * height.axis.size * width.axis.size * 2);
  const OpKind kind = dice.of({OpKind::kMaxPool2d, OpKind::kAveragePool2d});
  builder.add_alike(operation(kind, {image}, Window{height.axis, width.axis}, any_activation(dice)),
                    output);
}

void make_resize(Builder& builder) {
  Dice& dice = builder.dice();
  const TensorId image = builder.pick_image();
  Shape output = builder.shape(image);
  const int factor = dice.of({0, 0, 2, 2, 3, 4});
  for (const int axis : {1, 2}) {
    const int longest = builder.is_extreme() ? kLongestWindow : 3 * output[axis];
    output[axis] = factor > 0 ? factor * output[axis] : dice.between(1, longest);
  }
  const int mode = dice.below(3);
  builder.add_alike(operation(dice.of({OpKind::kResizeBilinear, OpKind::kResizeNearestNeighbor}),
                              {image}, ResizeOptions{mode == 1, mode == 2}),
                    output);
}

}  // namespace systolix::random_graphs
