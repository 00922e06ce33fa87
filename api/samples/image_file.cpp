#include "api/samples/image_file.h"

#include <stb_image.h>
#include <stb_image_resize.h>

#include <algorithm>
#include <memory>

#include "api/samples/image_metadata.h"
#include "core/ir/pixel_range.h"
#include "core/support/error.h"
#include "core/support/file.h"

namespace systolix {
namespace {

using namespace std::string_view_literals;

constexpr int64_t kMaxPixels = int64_t{1} << 28;

struct Format {
  std::string_view name;
  std::string_view mark;  // '?' stands for any byte
  bool can_be_read = false;
};

constexpr Format kFormats[] = {
    {"PNG", "\x89PNG", true},
    {"JPEG", "\xff\xd8\xff", true},
    {"BMP", "BM?????????????\0\0\0"sv, true},
    {"WebP", "RIFF????WEBP"},
    {"GIF", "GIF8"},
    {"TIFF", "II*\0"sv},
    {"TIFF", "MM\0*"sv},
    {"TIFF", "II+\0"sv},
    {"TIFF", "MM\0+"sv},
    {"HEIC", "????ftyphe"},
    {"HEIC", "????ftypm?f1"},
    {"AVIF", "????ftypavi"},
    {"JPEG 2000", "\0\0\0\x0cjP  "sv},
    {"JPEG 2000", "\xff\x4f\xff\x51"},
    {"JPEG XL", "\0\0\0\x0cJXL "sv},
    {"JPEG XL", "\xff\x0a"},
    {"PGM", "P5\n"},
    {"PGM", "P5 "},
    {"PPM", "P6\n"},
    {"PPM", "P6 "},
    {"Photoshop", "8BPS"},
    {"OpenEXR", "v/1\x01"},
    {"QOI", "qoif"},
};

const Format* format_of(std::string_view start) {
  const auto* format = std::ranges::find_if(kFormats, [&](const Format& each) {
    return std::ranges::equal(
        each.mark, start.substr(0, each.mark.size()),
        [](char wanted, char byte) { return wanted == '?' || wanted == byte; });
  });
  return format == std::end(kFormats) ? nullptr : format;
}

// A file's bytes for the decoder, which on its own would take zeros for any that are missing.
struct Source {
  std::span<const uint8_t> rest;
  bool has_run_out = false;

  std::span<const uint8_t> take(size_t most) {
    const auto taken = rest.first(std::min(most, rest.size()));
    rest = rest.subspan(taken.size());
    return taken;
  }
};

constexpr stbi_io_callbacks kSourceCalls{
    .read =
        [](void* user, char* data, int size) {
          auto& source = *static_cast<Source*>(user);
          source.has_run_out |= size > 0 && source.rest.empty();
          return static_cast<int>(std::ranges::copy(source.take(size), data).out - data);
        },
    .skip = [](void* user, int count) { static_cast<Source*>(user)->take(count); },
    .eof = [](void* user) { return static_cast<Source*>(user)->rest.empty() ? 1 : 0; },
};

// The pixels as the file stores them.
struct StoredImage {
  ImageSize size;
  std::unique_ptr<uint8_t[], void (*)(void*)> pixels{nullptr, stbi_image_free};
  Orientation orientation;
};

// A grey or RGB image gets an alpha channel too, if its format can have one.
StoredImage decode(std::span<const uint8_t> bytes, int channels) {
  const Format* format = format_of({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
  if (bytes.empty()) fail("bad-input", "it is empty");
  if (format == nullptr) fail("bad-input", "it is not in PNG, JPEG or BMP format");
  if (!format->can_be_read) {
    fail("bad-input", "it is in {} format; convert it to PNG, JPEG or BMP", format->name);
  }

  StoredImage image;
  if (format->name == "PNG") image.orientation = check_png(bytes);
  if (format->name == "JPEG") image.orientation = orientation_of_jpeg(bytes);
  auto& [height, width, stored_channels] = image.size;
  const auto size = static_cast<int>(bytes.size());
  if (stbi_info_from_memory(bytes.data(), size, &width, &height, nullptr) != 0 &&
      std::abs(int64_t{width} * height) > kMaxPixels) {
    fail("bad-input", "it has {}x{} pixels; the limit is {}", width, height, kMaxPixels);
  }

  stored_channels = channels + (channels < kMaxImageChannels && format->name != "JPEG" ? 1 : 0);
  Source source{bytes};
  image.pixels.reset(
      stbi_load_from_callbacks(&kSourceCalls, &source, &width, &height, nullptr, stored_channels));
  if (source.has_run_out) fail("bad-input", "it is cut short");
  if (!image.pixels) {
    const char* reason = stbi_failure_reason();
    fail("bad-input", "it is damaged, or a rare kind of {} ({})", format->name,
         reason == nullptr ? "unknown" : reason);
  }
  if (width < 1 || height < 1) fail("bad-input", "it has no pixels");
  return image;
}

StoredImage decode_file(const std::string& file, int channels) {
  const std::vector<uint8_t> bytes = read_file(file);
  try {
    return decode(bytes, channels);
  } catch (const UserError& error) {
    fail(error.code(), "'{}' cannot be read as an image: {}", file, error.what());
  }
}

// Removes the last channel, which is alpha.
void composite_on_white(StoredImage& image) {
  const int colours = --image.size.channels;
  const uint8_t* from = image.pixels.get();
  uint8_t* to = image.pixels.get();
  for (int64_t left = int64_t{image.size.height} * image.size.width; left > 0; --left) {
    const int alpha = from[colours];
    for (int c = 0; c < colours; ++c) {
      *to++ = (from[c] * alpha + kWhite * (kWhite - alpha) + kWhite / 2) / kWhite;
    }
    from += colours + 1;
  }
}

std::vector<uint8_t> stretch(const StoredImage& image, int height, int width) {
  const ImageSize& from = image.size;
  std::vector<uint8_t> pixels(int64_t{height} * width * from.channels);
  if (from.height == height && from.width == width) {
    std::copy_n(image.pixels.get(), pixels.size(), pixels.begin());
  } else if (stbir_resize_uint8(image.pixels.get(), from.width, from.height, 0, pixels.data(),
                                width, height, 0, from.channels) == 0) {
    throw std::bad_alloc();
  }
  return pixels;
}

std::vector<uint8_t> turn_upright(const std::vector<uint8_t>& stored, Orientation orientation,
                                  ImageSize upright) {
  const auto [height, width, channels] = upright;
  std::vector<uint8_t> pixels(stored.size());
  auto to = pixels.begin();
  for (int64_t y = 0; y < height; ++y) {
    for (int64_t x = 0; x < width; ++x) {
      const int64_t row = orientation.flips_vertically ? height - 1 - y : y;
      const int64_t column = orientation.flips_horizontally ? width - 1 - x : x;
      const int64_t from = orientation.swaps_axes ? column * height + row : row * width + column;
      to = std::copy_n(&stored[from * channels], channels, to);
    }
  }
  return pixels;
}

}  // namespace

bool looks_like_image(std::string_view start) { return format_of(start) != nullptr; }

// Turning comes last, when a photograph has become small.
std::vector<uint8_t> read_image(const std::string& file, ImageSize size) {
  StoredImage image = decode_file(file, size.channels);
  if (image.size.channels > size.channels) composite_on_white(image);
  const std::vector<uint8_t> pixels = image.orientation.swaps_axes
                                          ? stretch(image, size.width, size.height)
                                          : stretch(image, size.height, size.width);
  return turn_upright(pixels, image.orientation, size);
}

void check_image(const std::string& file) { decode_file(file, 1); }

}  // namespace systolix
