#include "api/samples/image_file.h"

#include <stb_image_resize.h>

#include <algorithm>
#include <new>

#include "api/samples/stored_image.h"
#include "core/ir/pixel_range.h"
#include "core/support/error.h"
#include "core/support/file.h"
#include "core/support/replace_files.h"

namespace systolix {
namespace {

using namespace std::string_view_literals;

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

StoredImage decode(std::span<const uint8_t> bytes, int channels) {
  const Format* format = format_of(as_piece(bytes));
  if (bytes.empty()) fail("bad-input", "it is empty");
  if (format == nullptr) fail("bad-input", "it is not in PNG, JPEG or BMP format");
  if (!format->can_be_read) {
    fail("bad-input", "it is in {} format; convert it to PNG, JPEG or BMP", format->name);
  }
  if (format->name == "JPEG") return decode_jpeg(bytes, channels);
  return format->name == "PNG" ? decode_png(bytes) : decode_bmp(bytes);
}

StoredImage decode_file(const std::string& file, int channels) {
  const std::vector<uint8_t> bytes = read_file(file);
  try {
    return decode(bytes, channels);
  } catch (const UserError& error) {
    fail(error.code(), "'{}' cannot be read as an image: {}", file, error.what());
  }
}

// From RGBA to RGB or grey.
void composite_on_white(StoredImage& image, int channels) {
  uint8_t* to = image.pixels.data();
  for (size_t at = 0; at < image.pixels.size(); at += kMaxImageChannels) {
    Rgba pixel;
    std::copy_n(&image.pixels[at], pixel.size(), pixel.begin());
    if (channels == 1) pixel[0] = (77 * pixel[0] + 150 * pixel[1] + 29 * pixel[2]) >> 8;  // BT.601
    const int alpha = pixel.back();
    for (int c = 0; c < channels; ++c) {
      *to++ = (pixel[c] * alpha + kWhite * (kWhite - alpha) + kWhite / 2) / kWhite;
    }
  }
  image.size.channels = channels;
  image.pixels.resize(to - image.pixels.data());
}

std::vector<uint8_t> stretch(const StoredImage& image, int height, int width) {
  const ImageSize& from = image.size;
  std::vector<uint8_t> pixels(int64_t{height} * width * from.channels);
  if (from.height == height && from.width == width) {
    std::copy_n(image.pixels.data(), pixels.size(), pixels.begin());
  } else if (stbir_resize_uint8(image.pixels.data(), from.width, from.height, 0, pixels.data(),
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
  if (image.size.channels > size.channels) composite_on_white(image, size.channels);
  const std::vector<uint8_t> pixels = image.orientation.swaps_axes
                                          ? stretch(image, size.width, size.height)
                                          : stretch(image, size.height, size.width);
  return turn_upright(pixels, image.orientation, size);
}

void check_image(const std::string& file) { decode_file(file, 1); }

}  // namespace systolix
