#include "core/ir/pixel_range.h"

#include <algorithm>
#include <cmath>

#include "core/ir/quantized.h"

namespace systolix {

PixelRange whole_range_of(DataType type, const Quantization& quantization) {
  const Tensor tensor{"", type, {}, quantization, std::nullopt};
  const auto real = [&](double stored) { return tensor.scale() * (stored - tensor.zero_point()); };
  return {real(range_of(type).min), real(range_of(type).max)};
}

std::optional<PixelRange> guess_pixel_range(DataType type, const Quantization& quantization) {
  constexpr PixelRange kUsualRanges[] = {{0, 1}, {-1, 1}, {0, 255}, {-128, 127}};
  // A converter takes the range from a few sample images, which may lack pure black or white.
  constexpr double kShareOfWidth = 0.025;

  if (!is_8bit(type) || quantization.per_channel()) return std::nullopt;
  const PixelRange whole = whole_range_of(type, quantization);
  const bool is_usual = std::ranges::any_of(kUsualRanges, [&](PixelRange usual) {
    const double error =
        std::max(std::abs(whole.low - usual.low), std::abs(whole.high - usual.high));
    return error <= kShareOfWidth * (usual.high - usual.low);
  });
  return is_usual ? std::optional(whole) : std::nullopt;
}

bool is_valid(const Normalization& normalization) {
  const auto is_list = [](const std::vector<float>& numbers) {
    return !numbers.empty() && numbers.size() <= kMaxImageChannels &&
           std::ranges::all_of(numbers, [](float x) { return std::isfinite(x); });
  };
  return is_list(normalization.mean) && is_list(normalization.deviation) &&
         std::ranges::min(normalization.deviation) > 0;
}

}  // namespace systolix
