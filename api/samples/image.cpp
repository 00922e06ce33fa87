#include "api/samples/image.h"

#include <fmt/format.h>
#include <stb_image.h>
#include <stb_image_resize.h>

#include <algorithm>
#include <memory>

#include "core/ir/quantized.h"
#include "core/support/error.h"
#include "core/support/file.h"
#include "runtime/ports.h"

namespace systolix {
namespace {

constexpr int64_t kMaxPixels = int64_t{1} << 28;

std::vector<double> per_channel(const char* option, std::vector<double> values, double usual,
                                int channels) {
  if (values.size() <= 1) values.assign(channels, values.empty() ? usual : double{values[0]});
  if (std::ssize(values) != channels) {
    fail("bad-input", "{} has {} numbers; it needs one, or one for each of {} channels", option,
         values.size(), channels);
  }
  return values;
}

}  // namespace

PixelScale::PixelScale(const PixelOptions& options, const ProgramTensor& input, int channels)
    : mean_(per_channel("--mean", options.mean, 0, channels)),
      deviation_(per_channel("--std", options.deviation, 1, channels)) {
  const bool is_quantized = input.quantization.scales.size() == 1;
  if (!is_8bit(input.type) && input.type != DataType::kFloat32) {
    fail("bad-input", "input '{}' takes {}, which an image cannot give", port_name(input),
         name_of(input.type));
  }
  if (!std::ranges::all_of(deviation_, [](double x) { return x > 0; }))
    fail("bad-input", "--std must be positive");

  if (!options.range.empty()) {
    if (options.range.size() != 2)
      fail("bad-input", "--range needs two numbers, as in --range=-1,1");
    low_ = options.range[0];
    high_ = options.range[1];
  } else if (!options.mean.empty() || !options.deviation.empty()) {
    if (std::ranges::max(mean_) > 1 || std::ranges::max(deviation_) > 1) {
      fail("bad-input",
           "--mean and --std apply to pixels from 0 to 1; for these, add --range 0,255");
    }
  } else if (is_8bit(input.type)) {
    const Range range = range_of(input.type);
    const double scale = is_quantized ? input.quantization.scales[0] : 1;
    const int zero = is_quantized ? input.quantization.zero_points[0] : 0;
    low_ = scale * (range.min - zero);
    high_ = scale * (range.max - zero);
  } else {
    fail("bad-input",
         "input '{}' takes float32, so say what the model expects: --range 0,1, --range=-1,1 or "
         "--range 0,255, or --mean and --std",
         port_name(input));
  }
}

double PixelScale::operator()(uint8_t pixel, int channel) const {
  return (low_ + (high_ - low_) * pixel / 255 - mean_[channel]) / deviation_[channel];
}

std::string PixelScale::description() const {
  std::string range = fmt::format("pixels from {:.4g} to {:.4g}", low_, high_);
  if (std::ranges::count(mean_, 0) == std::ssize(mean_) &&
      std::ranges::count(deviation_, 1) == std::ssize(deviation_)) {
    return range;
  }
  return fmt::format("{}, less {} and over {}", range, fmt::join(mean_, ","),
                     fmt::join(deviation_, ","));
}

ImageReader::ImageReader(const PixelOptions& options, const ProgramTensor& input)
    : input_(input), layout_(layout_of(input)), scale_(options, input, layout_.channels) {}

ImageReader::Layout ImageReader::layout_of(const ProgramTensor& input) {
  Shape shape = input.shape;
  if (shape.size() == 4 && shape[0] == 1) shape.erase(shape.begin());
  if (shape.size() == 2) shape.push_back(1);
  const auto is_channels = [](int extent) { return extent == 1 || extent == 3 || extent == 4; };
  if (shape.size() == 3 && is_channels(shape[2])) return {shape[0], shape[1], shape[2], false};
  if (shape.size() == 3 && is_channels(shape[0])) return {shape[1], shape[2], shape[0], true};
  fail("bad-input", "input '{}' has shape {}, which is not one image of 1, 3 or 4 channels",
       port_name(input), to_string(input.shape));
}

std::vector<uint8_t> ImageReader::pixels_of(const std::string& file) const {
  const std::vector<uint8_t> bytes = read_file(file);
  const auto size = static_cast<int>(bytes.size());
  int width = 0;
  int height = 0;
  if (stbi_info_from_memory(bytes.data(), size, &width, &height, nullptr) != 0 &&
      int64_t{width} * height > kMaxPixels) {
    fail("bad-input", "'{}' has {}x{} pixels; the limit is {}", file, width, height, kMaxPixels);
  }
  const std::unique_ptr<uint8_t, void (*)(void*)> image(
      stbi_load_from_memory(bytes.data(), size, &width, &height, nullptr, layout_.channels),
      stbi_image_free);
  if (!image) fail("bad-input", "'{}' cannot be read as an image: {}", file, stbi_failure_reason());

  std::vector<uint8_t> pixels(element_count(input_.shape));
  if (width == layout_.width && height == layout_.height) {
    std::copy_n(image.get(), pixels.size(), pixels.begin());
  } else if (stbir_resize_uint8(image.get(), width, height, 0, pixels.data(), layout_.width,
                                layout_.height, 0, layout_.channels) == 0) {
    throw std::bad_alloc();
  }
  return pixels;
}

Value ImageReader::read(const std::string& file) const {
  const std::vector<uint8_t> pixels = pixels_of(file);
  const size_t channels = layout_.channels;
  std::vector<float> reals(pixels.size());
  for (size_t i = 0; i < pixels.size(); ++i) {
    const size_t channel = i % channels;
    const size_t place =
        layout_.channels_first ? channel * (pixels.size() / channels) + i / channels : i;
    reals[place] = static_cast<float>(scale_(pixels[i], static_cast<int>(channel)));
  }
  if (input_.type == DataType::kFloat32)
    return {input_.type, input_.shape, Bytes(std::move(reals))};

  const Tensor tensor{"", input_.type, {}, input_.quantization, std::nullopt};
  std::vector<uint8_t> stored(reals.size());
  std::ranges::transform(reals, stored.begin(), [&, range = range_of(input_.type)](float real) {
    return round_to_range(real / tensor.scale(), tensor.zero_point(), range);
  });
  return {input_.type, input_.shape, Bytes(std::move(stored))};
}

std::string ImageReader::description() const {
  constexpr const char* kColours[] = {"", "grey", "", "RGB", "RGBA"};
  return fmt::format("'{}': {}x{} {} in {}, with {}", port_name(input_), layout_.width,
                     layout_.height, kColours[layout_.channels],
                     layout_.channels_first ? "NCHW" : "NHWC", scale_.description());
}

}  // namespace systolix
