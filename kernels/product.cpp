#include "kernels/product.h"

#include <algorithm>

#include "kernels/block_copy.h"
#include "kernels/dot_product.h"
#include "kernels/elements.h"

namespace systolix {
namespace {

// Rows multiplied at once: enough to reuse the weights, few enough to stay in the cache.
constexpr int64_t kRowsAtOnce = 32;

// Turns sums into output bytes.
class OutputStage {
 public:
  OutputStage(const ProductParams& params, const Tensor& output, std::span<const int32_t> bias)
      : params_(params),
        output_(output),
        bias_(bias.begin(), bias.end()),
        bytes_(output.elements()) {
    bias_.resize(params.multipliers.size());
  }

  void write(int64_t row, int64_t first_channel, std::span<const int32_t> sums) {
    uint8_t* out = &bytes_[row * bias_.size() + first_channel];
    for (size_t i = 0; i < sums.size(); ++i) {
      const size_t channel = first_channel + i;
      const auto sum = static_cast<int32_t>(int64_t{sums[i]} + bias_[channel]);
      out[i] = static_cast<uint8_t>(params_.requantize(sum, channel));
    }
  }

  Value finish() { return make_value(output_, std::move(bytes_)); }

 private:
  const ProductParams& params_;
  const Tensor& output_;
  std::vector<int32_t> bias_;
  std::vector<uint8_t> bytes_;
};

// Where the results of one matrix product go in the output.
struct Block {
  int64_t first_row;
  int64_t rows;
  int64_t first_channel;
};

// Multiplies `weights` with each row that load_row(row, destination) provides.
template <typename LoadRow>
void multiply(const LoadRow& load_row, const RowMatrix& weights, Block block, OutputStage& output) {
  RowMatrix left(std::min(kRowsAtOnce, block.rows), weights.stride());
  std::vector<int32_t> sums(left.rows() * weights.rows());
  for (int64_t done = 0; done < block.rows; done += left.rows()) {
    const int64_t first = block.first_row + done;
    const int64_t count = std::min(left.rows(), block.rows - done);
    for (int64_t i = 0; i < count; ++i) load_row(first + i, left.row(i));
    dot_products(left, count, weights, sums.data());
    for (int64_t i = 0; i < count; ++i) {
      output.write(first + i, block.first_channel,
                   std::span(sums).subspan(i * weights.rows(), weights.rows()));
    }
  }
}

// Finds the input pixel under each tap of a convolution's window.
class Taps {
 public:
  Taps(const Graph& graph, const Operator& op)
      : input_(graph.input(op).shape),
        output_(graph.output(op).shape),
        window_(op.get<Window>()),
        transposed_(op.kind == OpKind::kTransposeConv) {}

  int64_t output_pixels() const { return int64_t{output_[0]} * output_[1] * output_[2]; }

  // Calls visit(tap, input pixel) for each tap of an output pixel that lies inside the input.
  template <typename Visit>
  void for_each(int64_t pixel, const Visit& visit) const {
    const int64_t out_x = pixel % output_[2];
    const int64_t out_y = pixel / output_[2] % output_[1];
    const int64_t batch = pixel / output_[2] / output_[1];
    for (int64_t tap_y = 0; tap_y < window_.height.size; ++tap_y) {
      const int64_t y = position(window_.height, out_y, tap_y);
      if (y < 0 || y >= input_[1]) continue;
      for (int64_t tap_x = 0; tap_x < window_.width.size; ++tap_x) {
        const int64_t x = position(window_.width, out_x, tap_x);
        if (x < 0 || x >= input_[2]) continue;
        visit(tap_y * window_.width.size + tap_x, (batch * input_[1] + y) * input_[2] + x);
      }
    }
  }

 private:
  // Negative if the tap falls between two input positions.
  int64_t position(const WindowAxis& axis, int64_t output, int64_t tap) const {
    const int64_t offset = tap * axis.dilation - axis.padding;
    if (!transposed_) return output * axis.stride + offset;
    return (output - offset) % axis.stride == 0 ? (output - offset) / axis.stride : -1;
  }

  const Shape& input_;
  const Shape& output_;
  Window window_;
  bool transposed_;
};

// The two operands, less their zero points.
struct Operands {
  std::vector<int16_t> input;
  std::vector<int16_t> weights;
};

void convolve(const Graph& graph, const Operator& op, const Operands& operands,
              OutputStage& output) {
  const Taps taps(graph, op);
  const Shape& kernel = graph.input(op, 1).shape;
  const int64_t depth = graph.input(op).shape[3];
  const int64_t group_depth = kernel[3];
  const int64_t groups = depth / group_depth;
  const int64_t group_channels = kernel[0] / groups;
  const int64_t patch_size = group_depth * kernel[1] * kernel[2];

  for (int64_t group = 0; group < groups; ++group) {
    const auto load_patch = [&](int64_t pixel, int16_t* patch) {
      std::fill_n(patch, patch_size, 0);
      taps.for_each(pixel, [&](int64_t tap, int64_t source) {
        std::copy_n(&operands.input[source * depth + group * group_depth], group_depth,
                    patch + tap * group_depth);
      });
    };
    const int64_t first_channel = group * group_channels;
    const RowMatrix weights(group_channels, patch_size,
                            &operands.weights[first_channel * patch_size]);
    multiply(load_patch, weights, {0, taps.output_pixels(), first_channel}, output);
  }
}

// The input must already have one channel for each output channel.
void convolve_depthwise(const Graph& graph, const Operator& op, const Operands& operands,
                        OutputStage& output) {
  const Taps taps(graph, op);
  const int64_t channels = graph.output(op).shape[3];
  std::vector<int32_t> sums(channels);
  for (int64_t pixel = 0; pixel < taps.output_pixels(); ++pixel) {
    std::ranges::fill(sums, 0);
    taps.for_each(pixel, [&](int64_t tap, int64_t source) {
      const int16_t* x = &operands.input[source * channels];
      const int16_t* w = &operands.weights[tap * channels];
      for (int64_t c = 0; c < channels; ++c) {
        sums[c] = static_cast<int32_t>(static_cast<uint32_t>(sums[c]) + x[c] * w[c]);
      }
    });
    output.write(pixel, 0, sums);
  }
}

// Multiplies [batches, rows, depth] by [batches, channels, depth].
void multiply_matrices(const Operands& operands, int64_t batches, int64_t channels,
                       OutputStage& output) {
  const int64_t depth = std::ssize(operands.weights) / batches / channels;
  const int64_t rows = std::ssize(operands.input) / batches / depth;
  const auto load_row = [&](int64_t row, int16_t* destination) {
    std::copy_n(&operands.input[row * depth], depth, destination);
  };
  for (int64_t batch = 0; batch < batches; ++batch) {
    const RowMatrix weights(channels, depth, &operands.weights[batch * channels * depth]);
    multiply(load_row, weights, {batch * rows, rows, 0}, output);
  }
}

// An operand of BATCH_MATMUL with the output's batch axes, and with the summed axis last.
Value matmul_operand(const Value& operand, bool transpose, Shape shape) {
  std::copy(operand.shape.end() - 2, operand.shape.end(), shape.end() - 2);
  std::vector<int64_t> strides = broadcast_strides(operand.shape, shape.size());
  if (transpose) {
    std::swap(shape.end()[-1], shape.end()[-2]);
    std::swap(strides.end()[-1], strides.end()[-2]);
  }
  return read_strided(operand, shape, strides);
}

Value repeat_channels(const Value& input, int32_t channels) {
  const auto count = static_cast<int32_t>(element_count(input.shape));
  return read_strided(input, {count, channels / input.shape[3]}, {1, 0});
}

}  // namespace

ProductParams product_params(const Graph& graph, const Operator& op) {
  const Tensor& input = graph.input(op, 0);
  const Tensor& weights = graph.input(op, 1);
  const Tensor& output = graph.output(op);
  const auto* fully_connected = std::get_if<FullyConnectedOptions>(&op.options);
  const bool per_channel = weights.quantization.per_channel();
  // TFLite has two kinds of kernel. The per-channel kind, which serves all int8 convolutions,
  // ignores the weights' zero point and multiplies the scales in float64 rather than float32.
  const bool per_channel_kernel =
      per_channel || (input.type == DataType::kInt8 && std::holds_alternative<Window>(op.options));

  ProductParams params;
  params.input_zero_point = input.zero_point();
  params.weight_zero_point = per_channel_kernel ? 0 : weights.zero_point();
  params.output_zero_point = output.zero_point();
  params.range = activation_range(op.activation, output.type, output.scale(), output.zero_point());
  if (fully_connected != nullptr) params.rounding = fully_connected->rounding;

  const bool wide_product = per_channel_kernel || params.rounding == Rounding::kLitert;
  for (int32_t channel = 0; channel < output.shape.back(); ++channel) {
    const float weight_scale = weights.quantization.scales[per_channel ? channel : 0];
    const double product =
        wide_product ? double{input.scale()} * weight_scale : double{input.scale() * weight_scale};
    params.scales.push_back(product / output.scale());
    params.multipliers.push_back(quantize_multiplier(params.scales.back()));
  }
  return params;
}

Value evaluate_product(const Graph& graph, const Operator& op, std::span<const Value> inputs) {
  const ProductParams params = product_params(graph, op);
  const Shape& shape = graph.output(op).shape;
  const auto center = [&](const Value& input, const Value& weights) {
    return Operands{centered(input, params.input_zero_point),
                    centered(weights, params.weight_zero_point)};
  };
  OutputStage output(
      params, graph.output(op),
      inputs.size() > 2 ? inputs[2].bytes.as<int32_t>() : std::span<const int32_t>());

  if (op.kind == OpKind::kFullyConnected) {
    multiply_matrices(center(inputs[0], inputs[1]), 1, shape.back(), output);
  } else if (op.kind == OpKind::kBatchMatMul) {
    const auto& options = op.get<MatMulOptions>();
    multiply_matrices(center(matmul_operand(inputs[0], options.transpose_left, shape),
                             matmul_operand(inputs[1], !options.transpose_right, shape)),
                      element_count(std::span(shape).first(shape.size() - 2)), shape.back(),
                      output);
  } else if (op.kind == OpKind::kDepthwiseConv2d) {
    convolve_depthwise(graph, op, center(repeat_channels(inputs[0], shape[3]), inputs[1]), output);
  } else {
    convolve(graph, op, center(inputs[0], inputs[1]), output);
  }
  return output.finish();
}

}  // namespace systolix
