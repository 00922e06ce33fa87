// Makers of products, pools and resizes.
#include <algorithm>
#include <cmath>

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

int any_channels(Builder& builder) {
  Dice& dice = builder.dice();
  if (builder.is_extreme()) return dice.between(200, 5000);
  return dice.one_in(3) ? 4 * dice.any_size(32) : dice.any_size(100);
}

// Adds weights of `shape`, biases, and the operator. Its channels are the last axis of `output`.
TensorId add_product(Builder& builder, Operator op, const Shape& shape, const Shape& output) {
  Dice& dice = builder.dice();
  const Tensor input = builder.tensor(op.inputs[0]);
  const int channels = output.back();
  const int64_t terms = element_count(shape) / channels;
  builder.afford(element_count(output) * terms);

  const float scale = builder.any_scale();
  Quantization quantization{{scale}, {input.type == DataType::kInt8 ? 0 : dice.between(96, 160)}};
  if (input.type == DataType::kInt8 && channels > 1 && !dice.one_in(4)) {
    quantization.axis = op.kind == OpKind::kDepthwiseConv2d ? 3 : 0;
    quantization.zero_points.resize(channels);
    quantization.scales.resize(channels);
    for (float& each : quantization.scales) each = scale * dice.of({0.5F, 0.7F, 1.0F, 1.9F});
  }
  // Small weights make large multipliers, with which rounding matters most.
  const int reach = dice.of({2, 16, 255, 255, 255});
  const Range range = range_of(input.type);
  const int zero = quantization.zero_points[0];
  std::vector<uint8_t> weights(element_count(shape));
  for (uint8_t& weight : weights) {
    weight = dice.between(range.clamp(zero - reach), range.clamp(zero + reach));
  }
  const auto typical_sum = static_cast<int>(48 * std::min(reach, 128) * std::sqrt(terms));
  std::vector<int32_t> biases(channels);
  for (int32_t& bias : biases) bias = dice.between(-typical_sum, typical_sum);

  op.inputs.push_back(
      builder.constant({{}, input.type, shape, quantization, Bytes(std::move(weights))}));
  op.inputs.push_back(builder.integers({channels}, std::move(biases)));
  op.activation = any_activation(dice);
  const float step = input.scale() * scale * static_cast<float>(typical_sum) / 8;
  return builder.add_fitted(std::move(op), output, input.type, step);
}

TensorId add_convolution(Builder& builder, OpKind kind, TensorId image,
                         const std::pair<Sweep, Sweep>& sweeps, int channels,
                         int convolution_groups = 1) {
  const auto& [height, width] = sweeps;
  const Shape input = builder.shape(image);
  Shape weights{channels, height.axis.size, width.axis.size, input[3] / convolution_groups};
  if (kind == OpKind::kDepthwiseConv2d) weights = {1, weights[1], weights[2], channels};
  return add_product(builder, operation(kind, {image}, Window{height.axis, width.axis}), weights,
                     {input[0], height.positions, width.positions, channels});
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
  const FullyConnectedOptions options{dice.of({Rounding::kDouble, Rounding::kLitert})};
  add_product(builder, operation(OpKind::kFullyConnected, {data}, options), {output.back(), depth},
              output);
}

void make_matmul(Builder& builder) {
  Dice& dice = builder.dice();
  const TensorId data = builder.pick();
  const Tensor first = builder.tensor(data);
  need(first.rank() >= 2);
  const MatMulOptions options{dice.one_in(3), dice.one_in(3)};
  const bool is_left = !dice.one_in(3);
  const bool depth_is_last = is_left ? !options.transpose_left : options.transpose_right;
  const int depth = first.shape.end()[depth_is_last ? -1 : -2];
  const int kept = first.shape.end()[depth_is_last ? -2 : -1];
  const int added = any_channels(builder);

  Shape output = first.shape;
  output.end()[-2] = is_left ? kept : added;
  output.end()[-1] = is_left ? added : kept;
  builder.afford(element_count(output) * depth);
  Shape other(first.shape.begin(), dice.one_in(2) ? first.shape.begin() : first.shape.end() - 2);
  const bool other_depth_is_last = is_left ? options.transpose_right : !options.transpose_left;
  other.push_back(other_depth_is_last ? added : depth);
  other.push_back(other_depth_is_last ? depth : added);

  const Quantization quantization = builder.any_quantization(first.type);
  std::vector inputs{data, dice.one_in(6) ? builder.input(first.type, other, quantization)
                                          : builder.constant(first.type, other, quantization)};
  if (!is_left) std::swap(inputs[0], inputs[1]);
  const float step = first.scale() * quantization.scales[0] * 128 * static_cast<float>(depth);
  builder.add_fitted(operation(OpKind::kBatchMatMul, inputs, options), output, first.type, step);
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
