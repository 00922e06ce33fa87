#include "api/samples/orientation.h"

#include <libexif/exif-data.h>

#include <algorithm>
#include <memory>
#include <vector>

namespace systolix {
namespace {

// For the values 1 to 8 of EXIF's tag. 6 is a camera held upright, and needs a turn to the right.
constexpr Orientation kOrientations[] = {
    {false, false, false}, {false, true, false}, {false, true, true}, {false, false, true},
    {true, false, false},  {true, true, false},  {true, true, true},  {true, false, true},
};

}  // namespace

Orientation orientation_in(std::span<const uint8_t> data) {
  std::vector<uint8_t> marked(kExifMark.size() + data.size());
  std::ranges::copy(data, std::ranges::copy(kExifMark, marked.begin()).out);
  const std::unique_ptr<ExifData, void (*)(ExifData*)> exif(
      exif_data_new_from_data(marked.data(), marked.size()), exif_data_unref);
  if (!exif) throw std::bad_alloc();
  const ExifEntry* tag = exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
  if (tag == nullptr || tag->format != EXIF_FORMAT_SHORT || tag->size < sizeof(ExifShort))
    return {};
  const size_t value = exif_get_short(tag->data, exif_data_get_byte_order(exif.get()));
  return value >= 1 && value <= std::size(kOrientations) ? kOrientations[value - 1] : Orientation{};
}

}  // namespace systolix
