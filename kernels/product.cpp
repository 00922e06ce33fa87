#include "kernels/product.h"

#include <algorithm>

#include "core/support/error.h"
#include "kernels/block_copy.h"
#include "kernels/dot_product.h"
#include "kernels/elements.h"
#include "kernels/vectorized.h"

namespace systolix {
namespace {

// Rows multiplied at once: enough to reuse the weights, few enough to stay in the cache.
constexpr int64_t kRowsAtOnce = 32;

// A part of the output, which has a row for each pixel.
struct Block {
  int64_t first_row;
  int64_t rows;
  int64_t first_channel;
  int64_t channels;
};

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

  // Uses up the sums, which lack their biases.
  void write(Block block, Rows<int32_t> sums) {
    const Rows<uint8_t> out{&bytes_[block.first_row * bias_.size() + block.first_channel],
                            std::ssize(bias_)};
    vectorized([=, bias = &bias_[block.first_channel], zero = params_.output_zero_point,
                multipliers = &params_.multipliers[block.first_channel], range = params_.range,
                scales = &params_.scales[block.first_channel], rounding = params_.rounding] {
      const auto requantize = [&](const auto& scale) {
        for (int64_t i = 0; i < block.rows; ++i) {
          for (int64_t c = 0; c < block.channels; ++c) {
            sums[i][c] = range.clamp(int64_t{scale(wrapping_add(sums[i][c], bias[c]), c)} + zero);
          }
          std::copy_n(sums[i], block.channels, out[i]);
        }
      };
      if (rounding == Rounding::kLitert) {
        requantize([&](int32_t sum, int64_t c) { return scale_litert(sum, scales[c]); });
      } else {
        requantize(
            [&](int32_t sum, int64_t c) { return scale_double_rounding(sum, multipliers[c]); });
      }
    });
  }

  Value finish() { return make_value(output_, std::move(bytes_)); }

 private:
  const ProductParams& params_;
  const Tensor& output_;
  std::vector<int32_t> bias_;
  std::vector<uint8_t> bytes_;
};

// An 8-bit operand, of which the product takes each element less the zero point.
struct Operand {
  Value value;
  int32_t zero_point;
};

// The block's channels have `depth` weights each, from `first` on.
PackedMatrix pack(const Operand& weights, int64_t first, int64_t depth, Block block) {
  PackedMatrix packed(depth, block.channels);
  std::vector<int16_t> column(packed.rows());
  for (int64_t channel = 0; channel < block.channels; ++channel) {
    center(weights.value, first + channel * depth, weights.zero_point,
           std::span(column).first(depth));
    packed.set_column(channel, column.data());
  }
  return packed;
}

// Multiplies `weights` with each row that load_row(row, destination) provides.
template <typename LoadRow>
void multiply(const LoadRow& load_row, const PackedMatrix& weights, Block block,
              OutputStage& output) {
  const int64_t rows = std::min(kRowsAtOnce, block.rows);
  std::vector<int16_t> left(rows * weights.rows());
  std::vector<int32_t> sums(rows * weights.columns());
  for (int64_t done = 0; done < block.rows; done += rows) {
    const Block part{block.first_row + done, std::min(rows, block.rows - done), block.first_channel,
                     block.channels};
    for (int64_t i = 0; i < part.rows; ++i) load_row(part.first_row + i, &left[i * weights.rows()]);
    std::ranges::fill(sums, 0);
    add_dot_products({left.data(), weights.rows()}, part.rows, weights,
                     {sums.data(), weights.columns()});
    output.write(part, {sums.data(), weights.columns()});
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

void convolve(const Graph& graph, const Operator& op, const Operand& input, const Operand& weights,
              OutputStage& output) {
  const Taps taps(graph, op);
  const Shape& kernel = weights.value.shape;
  const int64_t depth = input.value.shape[3];
  const int64_t kernel_depth = kernel[3];
  const int64_t convolution_groups = depth / kernel_depth;
  const int64_t patch_size = kernel_depth * kernel[1] * kernel[2];
  const std::vector<int16_t> pixels = centered(input.value, input.zero_point);

  for (int64_t convolution_group = 0; convolution_group < convolution_groups; ++convolution_group) {
    const auto load_patch = [&](int64_t pixel, int16_t* patch) {
      std::fill_n(patch, patch_size, 0);
      taps.for_each(pixel, [&](int64_t tap, int64_t source) {
        std::copy_n(&pixels[source * depth + convolution_group * kernel_depth], kernel_depth,
                    patch + tap * kernel_depth);
      });
    };
    const Block block{0, taps.output_pixels(), convolution_group * kernel[0] / convolution_groups,
                      kernel[0] / convolution_groups};
    multiply(load_patch, pack(weights, block.first_channel * patch_size, patch_size, block), block,
             output);
  }
}

// The input must already have one channel for each output channel.
void convolve_depthwise(const Graph& graph, const Operator& op, const Operand& input,
                        const Operand& weights, OutputStage& output) {
  const Taps taps(graph, op);
  const int64_t channels = graph.output(op).shape[3];
  const std::vector<int16_t> pixels = centered(input.value, input.zero_point);
  const std::vector<int16_t> kernel = centered(weights.value, weights.zero_point);
  std::vector<int32_t> sums(kRowsAtOnce * channels);
  for (int64_t first = 0; first < taps.output_pixels(); first += kRowsAtOnce) {
    const Block block{first, std::min(kRowsAtOnce, taps.output_pixels() - first), 0, channels};
    std::ranges::fill(sums, 0);
    vectorized([&] {
      for (int64_t i = 0; i < block.rows; ++i) {
        taps.for_each(first + i, [&, sum = &sums[i * channels]](int64_t tap, int64_t source) {
          const int16_t* x = &pixels[source * channels];
          const int16_t* w = &kernel[tap * channels];
          for (int64_t c = 0; c < channels; ++c) sum[c] = wrapping_add(sum[c], x[c] * w[c]);
        });
      }
    });
    output.write(block, {sums.data(), channels});
  }
}

// Multiplies [batches, rows, depth] by [batches, channels, depth].
void multiply_matrices(const Operand& input, const Operand& weights, int64_t batches,
                       int64_t channels, OutputStage& output) {
  const int64_t depth = std::ssize(weights.value.bytes) / batches / channels;
  const int64_t rows = std::ssize(input.value.bytes) / batches / depth;
  const auto load_row = [&](int64_t row, int16_t* destination) {
    center(input.value, row * depth, input.zero_point, std::span(destination, depth));
  };
  for (int64_t batch = 0; batch < batches; ++batch) {
    const Block block{batch * rows, rows, 0, channels};
    multiply(load_row, pack(weights, batch * channels * depth, depth, block), block, output);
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
  for (const float weight_scale : weights.quantization.scales) {
    const double product =
        wide_product ? double{input.scale()} * weight_scale : double{input.scale() * weight_scale};
    params.scales.push_back(product / output.scale());
    params.multipliers.push_back(quantize_multiplier(params.scales.back()));
  }
  // One scale may serve every channel.
  params.scales.resize(output.shape.back(), params.scales.front());
  params.multipliers.resize(output.shape.back(), params.multipliers.front());
  return params;
}

Value evaluate_product(const Graph& graph, const Operator& op, std::span<const Value> inputs) {
  const ProductParams params = product_params(graph, op);
  const Shape& shape = graph.output(op).shape;
  Operand input{inputs[0], params.input_zero_point};
  Operand weights{inputs[1], params.weight_zero_point};
  OutputStage output(
      params, graph.output(op),
      inputs.size() > 2 ? inputs[2].bytes.as<int32_t>() : std::span<const int32_t>());

  if (op.kind == OpKind::kFullyConnected) {
    multiply_matrices(input, weights, 1, shape.back(), output);
  } else if (op.kind == OpKind::kBatchMatMul) {
    const auto& options = op.get<MatMulOptions>();
    input.value = matmul_operand(input.value, options.transpose_left, shape);
    weights.value = matmul_operand(weights.value, !options.transpose_right, shape);
    const int64_t batches = element_count(std::span(shape).first(shape.size() - 2));
    multiply_matrices(input, weights, batches, shape.back(), output);
  } else if (op.kind == OpKind::kDepthwiseConv2d) {
    input.value = repeat_channels(input.value, shape[3]);
    convolve_depthwise(graph, op, input, weights, output);
  } else if (op.kind == OpKind::kConv2d || op.kind == OpKind::kTransposeConv) {
    convolve(graph, op, input, weights, output);
  } else {
    fail_internal("{} is no product", name_of(op.kind));
  }
  return output.finish();
}

}  // namespace systolix
