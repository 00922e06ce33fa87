#include "kernels/resize.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/ir/quantized.h"
#include "kernels/elements.h"
#include "kernels/vectorized.h"

namespace systolix {
namespace {

// The input distance between neighbouring outputs.
struct Step {
  int64_t numerator;
  int64_t denominator;

  float real() const { return static_cast<float>(numerator) / static_cast<float>(denominator); }
};

Step step_of(int32_t input_extent, int32_t output_extent, ResizeOptions options) {
  const int corner = options.align_corners && output_extent > 1 ? 1 : 0;
  return {input_extent - corner, std::max(output_extent - corner, 1)};
}

int32_t clamp_position(double position, int32_t extent) {
  return static_cast<int32_t>(std::clamp<double>(position, 0, extent - 1));
}

struct RealTap {
  int32_t low;
  int32_t high;
  float weight;
};

std::vector<RealTap> real_taps(int32_t input_extent, int32_t output_extent, ResizeOptions options) {
  const float step = step_of(input_extent, output_extent, options).real();
  const float half = options.half_pixel_centers ? 0.5F : 0;
  std::vector<RealTap> taps(output_extent);
  for (int32_t i = 0; i < output_extent; ++i) {
    const float position = (static_cast<float>(i) + half) * step - half;
    const int32_t low = clamp_position(std::floor(position), input_extent);
    taps[i] = {low, clamp_position(std::ceil(position), input_extent),
               position - static_cast<float>(low)};
  }
  return taps;
}

// Stores blend(corners, row weight, column weight) for each output element. The corners are top
// left, bottom left, top right and bottom right.
template <typename T, typename MakeTaps, typename Blend>
Value interpolate(const Value& input, const Tensor& output, ResizeOptions options,
                  const MakeTaps& make_taps, const Blend& blend) {
  const Shape& in = input.shape;
  const auto rows = make_taps(in[1], output.shape[1], options);
  const auto columns = make_taps(in[2], output.shape[2], options);
  std::vector<T> results(output.elements());
  T* out = results.data();
  for (int64_t batch = 0; batch < in[0]; ++batch) {
    const auto pixel = [&](int64_t y, int64_t x) {
      return &input.bytes.as<T>()[((batch * in[1] + y) * in[2] + x) * in[3]];
    };
    for (const auto y : rows) {
      for (const auto x : columns) {
        const std::array p{pixel(y.low, x.low), pixel(y.high, x.low), pixel(y.low, x.high),
                           pixel(y.high, x.high)};
        vectorized([=, depth = in[3]] {
          for (int32_t c = 0; c < depth; ++c) {
            out[c] = static_cast<T>(
                blend(std::array{p[0][c], p[1][c], p[2][c], p[3][c]}, y.weight, x.weight));
          }
        });
        out += in[3];
      }
    }
  }
  return make_value(output, std::move(results));
}

constexpr auto kBlendFixed = [](std::array<int8_t, 4> corners, int32_t y, int32_t x) {
  constexpr int32_t kOne = BilinearTap::kOne;
  const int32_t left = corners[0] * (kOne - y) + corners[1] * y;
  const int32_t right = corners[2] * (kOne - y) + corners[3] * y;
  return rounding_shift(left * (kOne - x) + right * x, 2 * BilinearTap::kBits);
};

constexpr auto kBlendReal = [](auto corners, float y, float x) {
  return corners[0] * (1 - y) * (1 - x) + corners[1] * y * (1 - x) + corners[2] * (1 - y) * x +
         corners[3] * y * x;
};

}  // namespace

std::vector<int32_t> nearest_positions(int32_t input_extent, int32_t output_extent,
                                       ResizeOptions options) {
  const float step = step_of(input_extent, output_extent, options).real();
  const float half = options.half_pixel_centers ? 0.5F : 0;
  std::vector<int32_t> positions(output_extent);
  for (int32_t i = 0; i < output_extent; ++i) {
    const float position = (static_cast<float>(i) + half) * step;
    positions[i] =
        clamp_position(options.align_corners ? std::round(position) : position, input_extent);
  }
  return positions;
}

std::vector<BilinearTap> bilinear_taps(int32_t input_extent, int32_t output_extent,
                                       ResizeOptions options) {
  constexpr int64_t kOne = BilinearTap::kOne;
  const auto [numerator, denominator] = step_of(input_extent, output_extent, options);
  const int64_t step = (kOne * numerator + denominator / 2) / denominator;
  const int64_t first = options.half_pixel_centers ? step / 2 - kOne / 2 : 0;
  std::vector<BilinearTap> taps(output_extent);
  for (int32_t i = 0; i < output_extent; ++i) {
    // Beyond either end both taps are the end pixel, so the weight makes no difference.
    const int64_t position = std::clamp<int64_t>(first + i * step, 0, kOne * (input_extent - 1));
    const auto low = static_cast<int32_t>(position / kOne);
    const auto weight = static_cast<int32_t>(position % kOne);
    taps[i] = {low, weight == 0 ? low : low + 1, weight};
  }
  return taps;
}

Value evaluate_bilinear(const Graph& graph, const Operator& op, const Value& input) {
  const Tensor& output = graph.output(op);
  const auto options = op.get<ResizeOptions>();
  if (input.type == DataType::kInt8)
    return interpolate<int8_t>(input, output, options, bilinear_taps, kBlendFixed);
  if (input.type == DataType::kFloat32)
    return interpolate<float>(input, output, options, real_taps, kBlendReal);
  return interpolate<uint8_t>(
      input, output, options, real_taps, [](auto corners, float y, float x) {
        return static_cast<int32_t>(kBlendReal(corners, y, x) + 0.5F);  // NOLINT: TFLite's rounding
      });
}

}  // namespace systolix
