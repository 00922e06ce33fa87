#include "api/samples/stored_image.h"

#include <algorithm>

#include "core/ir/pixel_range.h"
#include "core/support/error.h"

namespace systolix {

StoredImage::StoredImage(int64_t height, int64_t width, int channels) {
  constexpr int64_t kMaxPixels = int64_t{1} << 28;
  if (width < 1 || height < 1) fail("bad-input", "it has no pixels");
  if (width > kMaxPixels / height) {
    fail("bad-input", "it has {}x{} pixels; the limit is {}", width, height, kMaxPixels);
  }
  size = {static_cast<int>(height), static_cast<int>(width), channels};
  pixels.resize(height * width * channels);
}

StoredImage with_palette(const StoredImage& indices, std::span<const Rgba> palette) {
  StoredImage image(indices.size.height, indices.size.width, kMaxImageChannels);
  image.orientation = indices.orientation;
  auto to = image.pixels.begin();
  for (const uint8_t index : indices.pixels) {
    if (index >= palette.size()) {
      fail("bad-input", "it is damaged: a pixel has colour {} of a palette of {}", index,
           palette.size());
    }
    to = std::ranges::copy(palette[index], to).out;
  }
  return image;
}

}  // namespace systolix
