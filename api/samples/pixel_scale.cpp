#include "api/samples/pixel_scale.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "core/ir/quantized.h"
#include "core/support/error.h"
#include "runtime/ports.h"

namespace systolix {
namespace {

constexpr std::string_view kWayOut =
    "give the scale that the model was trained with, as PixelOptions::range, or as "
    "PixelOptions::mean and PixelOptions::deviation";

void check_options(const PixelOptions& options) {
  for (const auto* numbers : {&options.range, &options.mean, &options.deviation}) {
    if (std::ranges::all_of(*numbers, [](double x) { return std::isfinite(x); })) continue;
    fail("bad-input", "a scale of pixels needs finite numbers, not {}", fmt::join(*numbers, ","));
  }
  if (std::ranges::any_of(options.deviation, [](double x) { return x <= 0; })) {
    fail("bad-input", "PixelOptions::deviation must be positive");
  }
  const auto exceeds_one = [](double x) { return x > 1; };
  if (!options.range.empty()) {
    if (options.range.size() == 2 && options.range[0] != options.range[1]) return;
    fail("bad-input", "PixelOptions::range needs two numbers, one for black and another for white");
  }
  if (std::ranges::any_of(options.mean, exceeds_one) ||
      std::ranges::any_of(options.deviation, exceeds_one)) {
    fail("bad-input",
         "PixelOptions::mean and PixelOptions::deviation apply to pixels from 0 to 1, but these "
         "suit pixels from 0 to 255; give that as PixelOptions::range");
  }
}

std::string values_of(const ProgramTensor& input) {
  if (input.type == DataType::kFloat32) return "float32";
  const auto [low, high] = whole_range_of(input.type, input.quantization);
  return fmt::format("values from {:.4g} to {:.4g}", low, high);
}

PixelOptions scale_from_model(const ProgramTensor& input) {
  if (input.normalization == damaged_normalization()) {
    fail("bad-input", "the model's metadata on how input '{}' scales its pixels is damaged; {}",
         port_name(input), kWayOut);
  }
  if (const auto& [mean, deviation] = input.normalization; !input.normalization.empty()) {
    return {{0, kWhite}, {mean.begin(), mean.end()}, {deviation.begin(), deviation.end()}};
  }
  if (const auto guess = guess_pixel_range(input.type, input.quantization)) {
    return {{guess->low, guess->high}, {}, {}};
  }
  fail("bad-input", "input '{}' takes {}, which does not tell how its pixels are scaled; {}",
       port_name(input), values_of(input), kWayOut);
}

std::vector<double> per_channel(std::string_view what, const std::vector<double>& numbers,
                                double usual, int channels) {
  if (std::ssize(numbers) == channels) return numbers;
  if (numbers.size() > 1) {
    fail("bad-input", "{} has {} numbers; it needs one, or one for each of {} channels", what,
         numbers.size(), channels);
  }
  std::vector<double> repeated(channels, numbers.empty() ? usual : numbers[0]);
  return repeated;
}

}  // namespace

PixelScale::PixelScale(const PixelOptions& options, const ProgramTensor& input, int channels)
    : input_{"", input.type, {}, input.quantization, std::nullopt},
      is_from_metadata_(options.empty() && !input.normalization.empty()) {
  check_options(options);
  const PixelOptions scale = options.empty() ? scale_from_model(input) : options;
  if (!scale.range.empty()) range_ = {scale.range[0], scale.range[1]};
  mean_ = per_channel(is_from_metadata_ ? "the mean in the model's metadata" : "PixelOptions::mean",
                      scale.mean, 0, channels);
  deviation_ = per_channel(
      is_from_metadata_ ? "the deviation in the model's metadata" : "PixelOptions::deviation",
      scale.deviation, 1, channels);
  for (int channel = 0; channel < channels && is_8bit(input.type); ++channel) {
    check_fit(input, channel);
  }
}

// A scale is judged by the 256 levels of brightness, and not by the pixels of one picture. A right
// scale may cut a little off most pixels of a white page, and a wrong one spares a black night.
void PixelScale::check_fit(const ProgramTensor& input, int channel) const {
  constexpr int kMostClipped = 115;  // a little under the half that -1..1 loses in 0..1
  constexpr size_t kFewestValues = 16;
  const auto [low, high] = whole_range_of(input.type, input.quantization);
  const double half_step = input_.scale() / 2;
  int clipped = 0;
  std::set<int32_t> values;
  for (int pixel = 0; pixel <= kWhite; ++pixel) {
    const float x = real(pixel, channel);
    if (x < low - half_step || x > high + half_step) ++clipped;
    values.insert(quantized(pixel, channel));
  }
  const auto refuse = [&](const std::string& effect) {
    fail("bad-input", "input '{}' takes {}, so with {}, {}; {}", port_name(input), values_of(input),
         description(), effect, kWayOut);
  };
  if (clipped > kMostClipped) refuse(fmt::format("{} of the 256 levels would be clipped", clipped));
  const bool may_be_mask = input.quantization.empty() && mean_.size() == 1;  // of zeros and ones
  if (values.size() < kFewestValues && !may_be_mask) {
    refuse(fmt::format("the 256 levels would shrink to {}", values.size()));
  }
}

float PixelScale::real(int pixel, int channel) const {
  const double x = range_.low + (range_.high - range_.low) * pixel / kWhite;
  return static_cast<float>((x - mean_[channel]) / deviation_[channel]);
}

int32_t PixelScale::quantized(int pixel, int channel) const {
  return round_to_range(real(pixel, channel) / input_.scale(), input_.zero_point(),
                        range_of(input_.type));
}

std::string PixelScale::description() const {
  std::string text = fmt::format("pixels from {:.4g} to {:.4g}", range_.low, range_.high);
  if (std::ranges::count(mean_, 0) != std::ssize(mean_) ||
      std::ranges::count(deviation_, 1) != std::ssize(deviation_)) {
    text +=
        fmt::format(", less {:g} and over {:g}", fmt::join(mean_, ","), fmt::join(deviation_, ","));
  }
  return is_from_metadata_ ? text + ", as the model's metadata says" : text;
}

}  // namespace systolix
