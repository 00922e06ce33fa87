#include <stb_image.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

#include "api/samples/stored_image.h"
#include "core/ir/pixel_range.h"
#include "core/support/error.h"

namespace systolix {
namespace {

// A file's bytes for stb, which on its own would take zeros for any that are missing.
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

[[noreturn]] void refuse(const char* reason) {
  fail("bad-input", "it is damaged, or a rare kind of BMP ({})",
       reason == nullptr ? "unknown" : reason);
}

StoredImage load(std::span<const uint8_t> file, int channels) {
  int width = 0;
  int height = 0;  // negative if the top row comes first
  if (stbi_info_from_memory(file.data(), static_cast<int>(file.size()), &width, &height, nullptr) ==
      0) {
    refuse("compressed, or with an unknown header");
  }
  StoredImage image(std::abs(int64_t{height}), width, channels);
  Source source{file};
  const std::unique_ptr<uint8_t, void (*)(void*)> pixels(
      stbi_load_from_callbacks(&kSourceCalls, &source, &width, &height, nullptr, channels),
      stbi_image_free);
  if (source.has_run_out) fail("bad-input", "it is cut short");
  if (!pixels) refuse(stbi_failure_reason());
  std::copy_n(pixels.get(), image.pixels.size(), image.pixels.begin());
  return image;
}

// The file has a header of its own, a header of the picture, the palette, and then the pixels.
constexpr size_t kPixelOffsetField = 10;
constexpr size_t kPictureHeader = 14;  // begins with its size

struct Layout {
  size_t palette = 0;  // offsets in the file
  size_t pixels = 0;
  size_t colour_bytes = 0;  // blue, green, red and perhaps one unused
  size_t bits_per_pixel = 0;
};

Layout layout_of(std::span<const uint8_t> file) {
  const auto field = [&](size_t offset, size_t bytes) {
    if (offset + bytes > file.size()) fail("bad-input", "it is cut short");
    size_t value = 0;
    while (bytes-- > 0) value = value << 8 | file[offset + bytes];
    return value;
  };
  const size_t header_bytes = field(kPictureHeader, 4);
  const bool is_os2 = header_bytes == 12;
  const Layout layout{kPictureHeader + header_bytes, field(kPixelOffsetField, 4), is_os2 ? 3U : 4U,
                      field(kPictureHeader + (is_os2 ? 10 : 14), 2)};
  if (layout.pixels > file.size()) fail("bad-input", "it is cut short");
  if (layout.pixels < layout.palette) refuse("its pixels begin inside its header");
  return layout;
}

// stb reads unset memory for an index beyond the palette. So it gets a palette of 256 greys, which
// gives back the indices, and those are looked up here.
std::vector<uint8_t> with_grey_palette(std::span<const uint8_t> file, const Layout& layout) {
  std::vector<uint8_t> copy(file.begin(), file.begin() + layout.palette);
  for (int grey = 0; grey <= kWhite; ++grey) copy.insert(copy.end(), layout.colour_bytes, grey);
  // Of an OS/2 palette, stb counts four colours too few.
  if (layout.colour_bytes == 3) copy.resize(copy.size() + 4 * layout.colour_bytes);
  for (int byte = 0; byte < 4; ++byte) copy[kPixelOffsetField + byte] = copy.size() >> 8 * byte;
  copy.insert(copy.end(), file.begin() + layout.pixels, file.end());
  return copy;
}

}  // namespace

StoredImage decode_bmp(std::span<const uint8_t> file) {
  const Layout layout = layout_of(file);
  if (layout.bits_per_pixel > 8) return load(file, kMaxImageChannels);

  std::vector<Rgba> palette;
  for (size_t at = layout.palette;
       at + layout.colour_bytes <= layout.pixels && palette.size() <= UINT8_MAX;
       at += layout.colour_bytes) {
    palette.push_back({file[at + 2], file[at + 1], file[at], kWhite});
  }
  return with_palette(load(with_grey_palette(file, layout), 1), palette);
}

}  // namespace systolix
