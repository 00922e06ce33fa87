// Which way up an image is stored, from its EXIF data.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace systolix {

// The steps, in this order, that turn a stored image upright.
struct Orientation {
  bool swaps_axes = false;
  bool flips_horizontally = false;
  bool flips_vertically = false;
};

// Comes before the EXIF data in a JPEG file, and not in a PNG file.
constexpr std::string_view kExifMark{"Exif\0\0", 6};

// From EXIF data without the mark. As viewers do, this ignores a damaged tag.
Orientation orientation_in(std::span<const uint8_t> data);

}  // namespace systolix
