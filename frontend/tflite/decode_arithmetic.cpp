#include "core/ir/shapes.h"
#include "frontend/padding.h"
#include "frontend/tflite/decode.h"

namespace systolix {
namespace {

Padding padding_of(tflite::Padding padding) {
  require(padding == tflite::Padding::SAME || padding == tflite::Padding::VALID,
          "has an unknown kind of padding");
  return padding == tflite::Padding::SAME ? Padding::kSame : Padding::kValid;
}

// Slides the window over `image`, and returns the shape that its positions make.
template <typename Table>
Shape decode_window(Decoder& d, const Table& table, const Shape& image, int32_t height,
                    int32_t width) {
  Window window{{height, table.stride_h()}, {width, table.stride_w()}};
  if constexpr (requires { table.dilation_h(); }) {
    window.height.dilation = table.dilation_h();
    window.width.dilation = table.dilation_w();
  }
  const Padding padding = padding_of(table.padding());
  Shape positions{image[0], place_window(window.height, image[1], padding),
                  place_window(window.width, image[2], padding), 1};
  d.op.options = window;
  d.set_activation(table.activation());
  return positions;
}

template <typename Table>
void decode_convolution(Decoder& d, int channel_axis) {
  const Shape& weights = d.shape(1, 4);
  d.set_output_shape(
      decode_window(d, d.stored_options<Table>(), d.shape(0, 4), weights[1], weights[2]));
  d.supply_bias(2, weights[channel_axis]);
}

// Its padding is that of the convolution that it undoes.
void decode_transpose_conv(Decoder& d) {
  const Shape output = d.integers(0, 4);
  d.keep_operands({2, 1, 3});
  const Shape& weights = d.shape(1, 4);
  decode_window(d, d.stored_options<tflite::TransposeConvOptions>(), output, weights[1],
                weights[2]);
  d.set_output_shape(output);
  d.supply_bias(2, weights[0]);
}

void decode_pool(Decoder& d) {
  const auto& table = d.stored_options<tflite::Pool2DOptions>();
  d.set_output_shape(decode_window(d, table, d.shape(0, 4), table.filter_h(), table.filter_w()));
}

void decode_fully_connected(Decoder& d, Rounding rounding) {
  const auto& table = d.stored_options<tflite::FullyConnectedOptions>();
  if (table.weights_format() != 0) fail("unsupported-quantization", "has shuffled weights");
  if (length_of(table.quant_spec()) > 0) {
    fail("unsupported-quantization", "has a quant_spec, which asks for other arithmetic");
  }
  d.op.options = FullyConnectedOptions{rounding};
  d.set_activation(table.activation());
  d.set_output_shape(Shape(table.keep_num_dims() ? d.operand(0).rank() : 2, 1));
  d.supply_bias(2, d.shape(1, 2)[0]);
}

void decode_reduction(Decoder& d) {
  const int rank = d.operand(0).rank();
  if (d.op.kind == OpKind::kArgMax || d.op.kind == OpKind::kArgMin) {
    d.op.options = Axis{resolve_axis(d.integers(1, 1)[0], rank)};
  } else {
    d.op.options = Axes{rank == 0 ? Shape() : resolve_axes(d.integers(1), rank)};
    if (d.stored_options<tflite::ReducerOptions>().keep_dims()) d.set_output_shape(Shape(rank, 1));
  }
  d.keep_operands({0});
}

template <typename Table>
void decode_resize(Decoder& d) {
  const auto& table = d.stored_options<Table>();
  const std::vector<int32_t> size = d.integers(1, 2);
  // TFLite refuses this pair only for RESIZE_BILINEAR. Its other resize applies both.
  require(d.op.kind != OpKind::kResizeBilinear ||
              !(table.align_corners() && table.half_pixel_centers()),
          "has both align_corners and half_pixel_centers");
  d.op.options = ResizeOptions{table.align_corners(), table.half_pixel_centers()};
  d.set_output_shape({1, size[0], size[1], 1});
  d.keep_operands({0});
}

}  // namespace

void decode_arithmetic(Decoder& d, Rounding rounding) {
  if (family_of(d.op.kind) == OpFamily::kPool) return decode_pool(d);
  if (family_of(d.op.kind) == OpFamily::kReduction) return decode_reduction(d);
  switch (d.op.kind) {
    case OpKind::kConv2d:
      return decode_convolution<tflite::Conv2DOptions>(d, 0);
    case OpKind::kDepthwiseConv2d:
      return decode_convolution<tflite::DepthwiseConv2DOptions>(d, 3);
    case OpKind::kTransposeConv:
      return decode_transpose_conv(d);
    case OpKind::kFullyConnected:
      return decode_fully_connected(d, rounding);
    case OpKind::kResizeBilinear:
      return decode_resize<tflite::ResizeBilinearOptions>(d);
    case OpKind::kResizeNearestNeighbor:
      return decode_resize<tflite::ResizeNearestNeighborOptions>(d);
    case OpKind::kAdd:
      return d.set_activation(d.stored_options<tflite::AddOptions>().activation());
    case OpKind::kSub:
      return d.set_activation(d.stored_options<tflite::SubOptions>().activation());
    case OpKind::kMul:
      return d.set_activation(d.stored_options<tflite::MulOptions>().activation());
    case OpKind::kDiv:
      return d.set_activation(d.stored_options<tflite::DivOptions>().activation());
    case OpKind::kBatchMatMul: {
      const auto& table = d.stored_options<tflite::BatchMatMulOptions>();
      d.op.options = MatMulOptions{table.adj_x(), table.adj_y()};
      return;
    }
    case OpKind::kLeakyRelu:
      d.op.options = LeakyReluOptions{d.stored_options<tflite::LeakyReluOptions>().alpha()};
      return;
    case OpKind::kGelu:
      d.op.options = GeluOptions{d.stored_options<tflite::GeluOptions>().approximate()};
      return;
    case OpKind::kSoftmax:
      d.op.options = SoftmaxOptions{d.stored_options<tflite::SoftmaxOptions>().beta()};
      return;
    case OpKind::kL2Normalization:
      return require(
          d.stored_options<tflite::L2NormOptions>().activation() == tflite::Activation::NONE,
          "cannot have a fused activation");
    case OpKind::kLocalResponseNormalization: {
      const auto& table = d.stored_options<tflite::LocalResponseNormalizationOptions>();
      d.op.options = ResponseNormOptions{table.radius(), table.bias(), table.alpha(), table.beta()};
      return;
    }
    default:
      return;  // no options, and every operand is data
  }
}

}  // namespace systolix
