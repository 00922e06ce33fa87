// Convolutions and matrix products.
#include <algorithm>

#include "core/support/arithmetic.h"
#include "kernels/block_copy.h"
#include "kernels/product.h"
#include "scheduler/layers/convolution.h"
#include "scheduler/layers/depthwise.h"
#include "scheduler/lowering/builder.h"
#include "scheduler/lowering/gather_rows.h"
#include "scheduler/lowering/scaling.h"

namespace systolix {
namespace {

class ProductLowering {
 public:
  ProductLowering(Builder& builder, const Operator& op)
      : builder_(builder),
        op_(op),
        input_(builder.graph().input(op, 0)),
        weights_(builder.graph().input(op, 1)),
        output_(builder.graph().output(op)),
        source_(builder.buffer_of(op.inputs[0])),
        destination_(builder.buffer_of(op.outputs[0])) {
    const ProductParams params = product_params(builder.graph(), op);
    input_encoding_ = encoding_of(input_, params.input_zero_point);
    weight_encoding_ = encoding_of(weights_, params.weight_zero_point);
    stage_ = product_stage(builder.graph(), op, params);
  }

  void fully_connected() {
    const int64_t depth = weights_.shape[1];
    const int64_t rows = input_.elements() / depth;
    add_convolution({}, weights_.value().bytes, 1, dense_view(source_, {rows, 1, depth}),
                    dense_view(destination_, {rows, 1, weights_.shape[0]}));
  }

  void convolution(const Bytes& ohwi, int64_t convolution_groups) {
    const auto& window = op_.get<Window>();
    const std::optional<int64_t> band =
        convolution_groups > 1 ? std::nullopt
                               : gathered_band(window, image_of(input_.shape),
                                               image_of(output_.shape), builder_.hardware());
    for_each_image([&](const View& input, const View& output) {
      if (!band) return add_convolution(window, ohwi, convolution_groups, input, output);
      for_each_part(output.extent[kY], *band, [&](Span rows) {
        View results = output;
        results.offset += rows.begin * output.stride[kY];
        results.extent[kY] = rows.count;
        const View windows =
            gather_rows(builder_, window, input, input_encoding_, rows, output.extent[kX]);
        add_convolution({}, ohwi, 1, windows, results);
      });
    });
  }

  void depthwise() {
    const int64_t channels = input_.shape[3];
    if (channels != output_.shape[3]) {
      return convolution(transpose(weights_.value(), {3, 1, 2, 0}).bytes, channels);
    }
    const Weights weights{weights_.value().bytes, weight_encoding_};
    const OutputStage stage = stage_for(weights, 1, channels);
    Window window = op_.get<Window>();
    const bool swaps_axes = is_quicker_transposed();
    if (swaps_axes) window = {window.width, {}};
    for_each_image([&](View input, View output) {
      if (swaps_axes) {
        for (View* view : {&input, &output}) *view = reordered(*view, {kX, kY, kC});
      }
      builder_.add(std::make_unique<Depthwise>(window, input_encoding_, weights), {input}, output,
                   stage);
    });
  }

  // With a stride of 2, even outputs meet only the even taps, and odd outputs the odd ones, or the
  // other way round. Each such phase of the output is a plain convolution with a smaller kernel.
  void transposed() {
    const auto& window = op_.get<Window>();
    const int64_t phases_y = std::min(window.height.stride, output_.shape[1]);
    const int64_t phases_x = std::min(window.width.stride, output_.shape[2]);
    for (int64_t phase_y = 0; phase_y < phases_y; ++phase_y) {
      for (int64_t phase_x = 0; phase_x < phases_x; ++phase_x) {
        add_phase(Phase(window.height, phase_y), Phase(window.width, phase_x));
      }
    }
  }

 private:
  // One axis of one phase of a transposed convolution. Its kernel runs backwards from `last_tap`.
  struct Phase {
    Phase(const WindowAxis& axis, int64_t first_output) : first(first_output), stride(axis.stride) {
      const int64_t lead = floor_div(first + axis.padding, stride);
      const int64_t first_tap = first + axis.padding - lead * stride;
      taps = ceil_div(axis.size - first_tap, stride);
      last_tap = first_tap + (taps - 1) * stride;
      window.size = static_cast<int32_t>(std::max<int64_t>(taps, 1));
      window.padding = static_cast<int32_t>(window.size - 1 - lead);
    }

    int64_t first, stride, taps, last_tap;
    WindowAxis window;
  };

  template <typename Visit>
  void for_each_image(const Visit& visit) {
    for (int64_t batch = 0; batch < input_.shape[0]; ++batch) {
      visit(dense_view(source_, image_of(input_.shape), batch),
            dense_view(destination_, image_of(output_.shape), batch));
    }
  }

  // One pass of an array with 16 rows handles kernels up to 5 high, but only 3 wide. So a 1xK
  // kernel on a single row can take fewer passes as Kx1, with the image's axes swapped.
  bool is_quicker_transposed() const {
    const auto& [height, width] = op_.get<Window>();
    const Hardware& hardware = builder_.hardware();
    return input_.shape[1] == 1 && output_.shape[1] == 1 && height.size == 1 &&
           height.padding == 0 &&
           int64_t{width.dilation} * width.stride <= isa::Compute::kMaxYRows &&
           ceil_div(width.size, hardware.lines) < ceil_div(width.size, hardware.line_taps);
  }

  void add_phase(const Phase& y, const Phase& x) {
    const Shape shape{weights_.shape[0], y.window.size, x.window.size, weights_.shape[3]};
    const std::vector<int64_t> strides = strides_of(weights_.shape);
    // A kernel smaller than the stride leaves some phases with nothing but their bias.
    const Bytes kernel =
        y.taps == 0 || x.taps == 0
            ? Bytes(std::vector<uint8_t>(
                  element_count(shape),
                  weight_encoding_.zero + (weight_encoding_.is_unsigned ? 128 : 0)))
            : read_copy(weights_.value(),
                        strided_read(
                            shape, {strides[0], -y.stride * strides[1], -x.stride * strides[2], 1},
                            y.last_tap * strides[1] + x.last_tap * strides[2]));
    for_each_image([&](const View& input, View output) {
      for (const auto& [axis, phase] : {std::pair{kY, y}, {kX, x}}) {
        output.offset += phase.first * output.stride[axis];
        output.extent[axis] = ceil_div(output.extent[axis] - phase.first, phase.stride);
        output.stride[axis] *= phase.stride;
      }
      add_convolution({y.window, x.window}, kernel, 1, input, output);
    });
  }

  void add_convolution(const Window& window, const Bytes& ohwi, int64_t convolution_groups,
                       const View& input, const View& output) {
    const Weights weights{ohwi, weight_encoding_};
    builder_.add(
        std::make_unique<Convolution>(window, input_encoding_, weights, convolution_groups),
        {input}, output,
        stage_for(weights, static_cast<int64_t>(ohwi.size()) / output.extent[kC], 1));
  }

  // The array multiplies raw inputs, so their zero point moves into the bias. Padding reads as the
  // zero point, which keeps that exact at the borders.
  OutputStage stage_for(const Weights& weights, int64_t channel_stride, int64_t tap_stride) const {
    OutputStage stage = stage_;
    const auto channels = std::ssize(stage.biases);
    const int64_t taps = static_cast<int64_t>(weights.bytes.size()) / channels;
    for (int64_t channel = 0; channel < channels && input_encoding_.zero != 0; ++channel) {
      const uint32_t sum = weights.sum(channel * channel_stride, taps, tap_stride);
      stage.biases[channel] =
          static_cast<int32_t>(stage.biases[channel] - sum * input_encoding_.zero);
    }
    if (std::ranges::count(stage.biases, 0) == channels) stage.biases.clear();
    return stage;
  }

  Builder& builder_;
  const Operator& op_;
  const Tensor& input_;
  const Tensor& weights_;
  const Tensor& output_;
  BufferId source_, destination_;
  Encoding input_encoding_, weight_encoding_;
  OutputStage stage_;
};

}  // namespace

void lower_product(Builder& builder, const Operator& op) {
  const Graph& graph = builder.graph();
  switch (op.kind) {
    case OpKind::kConv2d:
      return ProductLowering(builder, op)
          .convolution(graph.input(op, 1).value().bytes,
                       graph.input(op, 0).shape[3] / graph.input(op, 1).shape[3]);
    case OpKind::kDepthwiseConv2d:
      return ProductLowering(builder, op).depthwise();
    case OpKind::kTransposeConv:
      return ProductLowering(builder, op).transposed();
    case OpKind::kFullyConnected:
      return ProductLowering(builder, op).fully_connected();
    default:
      fail_to_lower(op);
  }
}

}  // namespace systolix
