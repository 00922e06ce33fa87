// Image files, as the pixels that a viewer shows.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace systolix {

struct ImageSize {
  int height = 0;
  int width = 0;
  int channels = 0;  // 1 for grey, 3 for RGB or 4 for RGBA
};

// Enough of a file's start to tell its format.
constexpr size_t kImageMarkBytes = 18;

// Whether a file that starts so is an image, in a format that can be read or in another.
bool looks_like_image(std::string_view start);

// A PNG, JPEG or BMP file, turned upright and stretched to the size: rows of pixels, each with its
// channels together. Without an alpha channel, what is transparent shows white.
// Codes: "bad-input", and those of read_file.
std::vector<uint8_t> read_image(const std::string& file, ImageSize size);

// Fails wherever read_image would, in less time.
void check_image(const std::string& file);

}  // namespace systolix
