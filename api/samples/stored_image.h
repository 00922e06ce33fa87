// An image's pixels as its file stores them, and a decoder for each format. The code of these
// errors is "bad-input", and their messages call the file "it".
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "api/samples/image_file.h"
#include "api/samples/orientation.h"

namespace systolix {

using Rgba = std::array<uint8_t, 4>;

struct StoredImage {
  // Refuses a size that is empty or too large.
  StoredImage(int64_t height, int64_t width, int channels);

  uint8_t* row(int64_t y) { return &pixels[y * size.width * size.channels]; }

  ImageSize size;
  std::vector<uint8_t> pixels;
  Orientation orientation;
};

// In RGBA, from an image with one channel of indices into the palette.
StoredImage with_palette(const StoredImage& indices, std::span<const Rgba> palette);

// Each gives RGBA, but a JPEG file may give the wanted number of channels at once. A file that
// lacks any of its pixels is refused.
StoredImage decode_bmp(std::span<const uint8_t> file);
StoredImage decode_jpeg(std::span<const uint8_t> file, int wanted_channels);
StoredImage decode_png(std::span<const uint8_t> file);

}  // namespace systolix
