#include <zlib.h>

#include <cstring>

#include "core/program/program_file.h"
#include "tests/fuzz/harness.h"
#include "tests/fuzz/trust.h"

// The size and the checksum are mended first, or nearly no input would get past them.
void systolix::read_untrusted(std::span<const uint8_t> bytes) {
  constexpr size_t kWord = sizeof(uint32_t);
  std::vector file(bytes.begin(), bytes.end());
  if (file.size() >= 2 * kWord) {
    const auto size = static_cast<uint32_t>(file.size() - 2 * kWord);
    std::memcpy(file.data(), &size, kWord);
    const auto sum = static_cast<uint32_t>(crc32_z(0, file.data(), file.size() - kWord));
    std::memcpy(&file[file.size() - kWord], &sum, kWord);
  }
  trust(deserialize_program(file));
}
