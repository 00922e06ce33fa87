// Convolutions and matrix products.
#include <algorithm>
#include <numeric>

#include "core/arithmetic.h"
#include "kernels/block_copy.h"
#include "kernels/product.h"
#include "scheduler/layers/convolution.h"
#include "scheduler/layers/depthwise.h"
#include "scheduler/lowering/builder.h"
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
    const auto biases = builder.graph().input(op, 2).value().bytes;
    stage_.biases.assign(biases.as<int32_t>().begin(), biases.as<int32_t>().end());
    stage_.scalings = product_scalings(params).value();
    stage_.finish = finish_of(output_, params.output_zero_point, params.range);
    if (params.rounding == Rounding::kLitert) stage_.finish.rounding = isa::Rounding::kOnce;
  }

  void fully_connected() {
    const int64_t depth = weights_.shape[1];
    const int64_t rows = input_.elements() / depth;
    add_convolution({}, weights_.value().bytes, 1, Builder::image(source_, {rows, 1, depth}),
                    Builder::image(destination_, {rows, 1, weights_.shape[0]}));
  }

  void convolution(const Bytes& ohwi, int64_t groups) {
    for_each_image([&](const View& input, const View& output) {
      if (groups == 1 && gathering_pays(input, output)) {
        add_gathered(ohwi, input, output);
      } else {
        add_convolution(op_.get<Window>(), ohwi, groups, input, output);
      }
    });
  }

  void depthwise() {
    const int64_t channels = input_.shape[3];
    if (channels != output_.shape[3]) {
      return convolution(transpose(weights_.value(), {3, 1, 2, 0}).bytes, channels);
    }
    const Weights weights{weights_.value().bytes, weight_encoding_};
    const OutputStage stage = stage_for(weights, 1, channels);
    for_each_image([&](const View& input, const View& output) {
      builder_.add(std::make_unique<Depthwise>(op_.get<Window>(), input_encoding_, weights),
                   {input}, output, stage);
    });
  }

  // Outputs a stride apart meet the same taps, so each such phase is a plain convolution.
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
      visit(Builder::image(source_, image_of(input_.shape), batch),
            Builder::image(destination_, image_of(output_.shape), batch));
    }
  }

  // A kernel row of few bytes leaves most of the array's rows idle. Gathering the bytes under each
  // output column first puts a whole kernel side by side, at the price of a pass over the input.
  bool gathering_pays(const View& input, const View& output) const {
    const auto& [height, width] = op_.get<Window>();
    const Hardware& hardware = builder_.hardware();
    const int64_t row = width.size * input.extent[kC];
    if (height.dilation > 1 || width.dilation > 1 || output.extent[kC] <= hardware.columns / 2 ||
        band_rows(input, output) < std::min<int64_t>(output.extent[kY], height.size)) {
      return false;
    }
    const int64_t bands = ceil_div(output.extent[kY], band_rows(input, output));
    const int64_t rows_read = (output.extent[kY] - bands) * height.stride + bands * height.size;

    // In tiles for each output column.
    const int64_t passes = output.extent[kY] * ceil_div(output.extent[kC], hardware.columns);
    const int64_t direct = passes * height.size * ceil_div(row, hardware.rows);
    const int64_t gathered =
        passes * ceil_div(height.size * row, hardware.rows) +
        rows_read * ceil_div(row, hardware.rows) * ceil_div(row, hardware.columns);
    const int64_t second_layer = bands * 4 * drain_cycles(hardware);
    return (gathered + gathered / 8) * output.extent[kX] + second_layer <
           direct * output.extent[kX];
  }

  // The output rows whose gathered input stays on chip together.
  int64_t band_rows(const View& input, const View& output) const {
    const auto& [height, width] = op_.get<Window>();
    const int64_t row_bytes = output.extent[kX] * width.size * input.extent[kC];
    const int64_t rows = builder_.hardware().scratchpad_bytes / 4 / row_bytes;
    return floor_div(rows - height.size, height.stride) + 1;
  }

  void add_gathered(const Bytes& ohwi, const View& input, const View& output) {
    const auto& [height, width] = op_.get<Window>();
    const int64_t row = width.size * input.extent[kC];
    const int64_t band = even_part(output.extent[kY], band_rows(input, output));
    for (int64_t first = 0; first < output.extent[kY]; first += band) {
      View results = output;
      results.offset += first * output.stride[kY];
      results.extent[kY] = std::min(band, output.extent[kY] - first);

      // Input rows are the inner axis, so that the rows under a kernel follow each other. The
      // gather works on raw bytes, and makes the padding real.
      const int64_t rows = (results.extent[kY] - 1) * height.stride + height.size;
      const BufferId gathered = builder_.temporary(output.extent[kX] * rows * row);
      const WindowAxis shifted{.padding =
                                   static_cast<int32_t>(height.padding - first * height.stride)};
      OutputStage raw;
      raw.finish.is_unsigned = input_encoding_.is_unsigned;
      builder_.add(std::make_unique<Convolution>(Window{shifted, width}, input_encoding_,
                                                 Weights::identity(row)),
                   {input}, {gathered, 0, {rows, output.extent[kX], row}, {row, rows * row, 1}},
                   raw);
      add_convolution({}, ohwi, 1,
                      {gathered,
                       0,
                       {results.extent[kY], output.extent[kX], height.size * row},
                       {height.stride * row, rows * row, 1}},
                      results);
    }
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

  void add_convolution(const Window& window, const Bytes& ohwi, int64_t groups, const View& input,
                       const View& output) {
    const Weights weights{ohwi, weight_encoding_};
    builder_.add(std::make_unique<Convolution>(window, input_encoding_, weights, groups), {input},
                 output,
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
  ProductLowering lowering(builder, op);
  switch (op.kind) {
    case OpKind::kFullyConnected:
      return lowering.fully_connected();
    case OpKind::kDepthwiseConv2d:
      return lowering.depthwise();
    case OpKind::kTransposeConv:
      return lowering.transposed();
    default:
      return lowering.convolution(graph.input(op, 1).value().bytes,
                                  graph.input(op, 0).shape[3] / graph.input(op, 1).shape[3]);
  }
}

}  // namespace systolix
