#include "api/samples/image_metadata.h"

#include <libexif/exif-data.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <memory>
#include <string_view>
#include <vector>

#include "core/support/error.h"

namespace systolix {
namespace {

constexpr std::array<uint8_t, 6> kExifMark{'E', 'x', 'i', 'f', 0, 0};

// For the values 1 to 8 of EXIF's tag. 6 is a camera held upright, and needs a turn to the right.
constexpr Orientation kOrientations[] = {
    {false, false, false}, {false, true, false}, {false, true, true}, {false, false, true},
    {true, false, false},  {true, true, false},  {true, true, true},  {true, false, true},
};

// From a block that begins with the mark. As viewers do, this ignores a damaged tag.
Orientation orientation_in(std::span<const uint8_t> bytes) {
  const std::unique_ptr<ExifData, void (*)(ExifData*)> exif(
      exif_data_new_from_data(bytes.data(), bytes.size()), exif_data_unref);
  if (!exif) throw std::bad_alloc();
  const ExifEntry* tag = exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
  if (tag == nullptr || tag->format != EXIF_FORMAT_SHORT || tag->size < sizeof(ExifShort))
    return {};
  const size_t value = exif_get_short(tag->data, exif_data_get_byte_order(exif.get()));
  return value >= 1 && value <= std::size(kOrientations) ? kOrientations[value - 1] : Orientation{};
}

uint32_t big_endian_word(std::span<const uint8_t> bytes) {
  return exif_get_long(bytes.data(), EXIF_BYTE_ORDER_MOTOROLA);
}

}  // namespace

// Before the picture come segments: 0xff, a type, and a length that counts itself and the data.
// libexif's own search gives up at a comment, which some editors put first.
Orientation orientation_of_jpeg(std::span<const uint8_t> file) {
  constexpr uint8_t kApplication1 = 0xe1;
  constexpr uint8_t kStartOfScan = 0xda;
  for (size_t at = 2; at + 4 + kExifMark.size() <= file.size();) {
    if (file[at] != 0xff || file[at + 1] == kStartOfScan) break;
    const size_t length = exif_get_short(&file[at + 2], EXIF_BYTE_ORDER_MOTOROLA);
    const auto data = file.subspan(at + 4);
    if (file[at + 1] == kApplication1 &&
        std::ranges::equal(data.first(kExifMark.size()), kExifMark)) {
      return orientation_in(data.first(std::min(length - 2, data.size())));
    }
    at += 2 + length;
  }
  return {};
}

// After the mark come chunks: a length, a type, the data, and the CRC-32 of the type and the data.
Orientation check_png(std::span<const uint8_t> file) {
  constexpr size_t kMarkBytes = 8;
  constexpr size_t kWord = 4;
  Orientation orientation;
  for (auto rest = file.subspan(std::min(kMarkBytes, file.size()));;) {
    if (rest.size() < 3 * kWord || big_endian_word(rest) > rest.size() - 3 * kWord) {
      fail("bad-input", "it is cut short");
    }
    const auto chunk = rest.subspan(kWord, kWord + big_endian_word(rest));
    const auto checksum = rest.subspan(kWord + chunk.size());
    rest = checksum.subspan(kWord);

    const std::string_view type(reinterpret_cast<const char*>(chunk.data()), kWord);
    if (type == "IEND") return orientation;
    const bool holds_the_picture = std::isupper(chunk[0]) != 0;
    if (holds_the_picture && crc32_z(0, chunk.data(), chunk.size()) != big_endian_word(checksum)) {
      fail("bad-input", "it is damaged: a checksum does not match");
    }
    if (type == "eXIf") {
      std::vector<uint8_t> block(kExifMark.begin(), kExifMark.end());
      for (const uint8_t byte : chunk.subspan(kWord)) block.push_back(byte);
      orientation = orientation_in(block);
    }
  }
}

}  // namespace systolix
