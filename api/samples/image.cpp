#include "api/samples/image.h"

#include <fmt/format.h>

#include <array>
#include <functional>
#include <optional>

#include "core/support/error.h"
#include "runtime/ports.h"

namespace systolix {
namespace {

using Layout = ImageReader::Layout;

bool can_hold_pixels(DataType type) { return is_8bit(type) || type == DataType::kFloat32; }

std::optional<Layout> find_layout(Shape shape) {
  if (shape.size() == 4 && shape[0] == 1) shape.erase(shape.begin());
  if (shape.size() == 2) shape.push_back(1);
  if (shape.size() != 3) return std::nullopt;
  const auto is_channels = [](int extent) { return extent == 1 || extent == 3 || extent == 4; };
  if (is_channels(shape[2])) return Layout{{shape[0], shape[1], shape[2]}, false};
  if (is_channels(shape[0])) return Layout{{shape[1], shape[2], shape[0]}, true};
  return std::nullopt;
}

Layout layout_of(const ProgramTensor& input) {
  if (!can_hold_pixels(input.type)) {
    fail("bad-input", "input '{}' takes {}, which an image cannot give", port_name(input),
         name_of(input.type));
  }
  if (const std::optional<Layout> layout = find_layout(input.shape)) return *layout;
  fail("bad-input", "input '{}' has shape {}, which is not one image of 1, 3 or 4 channels",
       port_name(input), to_string(input.shape));
}

// Puts value_of(pixel, channel) in each pixel's place in the layout.
template <typename T>
Bytes lay_out(const std::vector<uint8_t>& pixels, const Layout& layout, const auto& value_of) {
  const int channels = layout.size.channels;
  const size_t area = pixels.size() / channels;
  std::vector<T> elements(pixels.size());
  for (int channel = 0; channel < channels; ++channel) {
    std::array<T, kWhite + 1> table{};
    for (int pixel = 0; pixel <= kWhite; ++pixel) table[pixel] = value_of(pixel, channel);
    for (size_t i = 0; i < area; ++i) {
      const size_t from = i * channels + channel;
      elements[layout.channels_first ? channel * area + i : from] = table[pixels[from]];
    }
  }
  return Bytes(std::move(elements));
}

}  // namespace

bool takes_images(const ProgramTensor& input) {
  return can_hold_pixels(input.type) && find_layout(input.shape);
}

ImageReader::ImageReader(const PixelOptions& options, const ProgramTensor& input)
    : input_(input), layout_(layout_of(input)), scale_(options, input, layout_.size.channels) {}

Value ImageReader::read(const std::string& file) const {
  const std::vector<uint8_t> pixels = read_image(file, layout_.size);
  return {
      input_.type, input_.shape,
      input_.type == DataType::kFloat32
          ? lay_out<float>(pixels, layout_, std::bind_front(&PixelScale::real, &scale_))
          : lay_out<uint8_t>(pixels, layout_, std::bind_front(&PixelScale::quantized, &scale_))};
}

std::string ImageReader::description() const {
  constexpr const char* kColours[] = {"", "grey", "", "RGB", "RGBA"};
  const auto [height, width, channels] = layout_.size;
  return fmt::format("'{}': {}x{} {} in {}, with {}", port_name(input_), width, height,
                     kColours[channels], layout_.channels_first ? "NCHW" : "NHWC",
                     scale_.description());
}

}  // namespace systolix
