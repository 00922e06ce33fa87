// What the image decoder passes over: the EXIF orientation, and a PNG file's checksums.
#pragma once

#include <cstdint>
#include <span>

namespace systolix {

// The steps, in this order, that turn a stored image upright.
struct Orientation {
  bool swaps_axes = false;
  bool flips_horizontally = false;
  bool flips_vertically = false;
};

Orientation orientation_of_jpeg(std::span<const uint8_t> file);

// Checks that the file is whole, and gives its orientation. Code: "bad-input", with a message that
// calls the file "it".
Orientation check_png(std::span<const uint8_t> file);

}  // namespace systolix
