#include "verify/spool.h"

#include <cerrno>
#include <system_error>

#include "core/support/error.h"
#include "core/support/temporary_folder.h"

namespace systolix {

Spool::Spool() {
  const TemporaryFolder folder;  // an open file outlasts its folder
  file_.open(folder / "spool", std::ios::in | std::ios::out | std::ios::trunc | std::ios::binary);
  check();
}

Interval Spool::put(std::span<const uint8_t> bytes) {
  const Interval place{size_, size_ + std::ssize(bytes)};
  file_.seekp(place.begin).write(reinterpret_cast<const char*>(bytes.data()), place.size());
  check();
  size_ = place.end;
  return place;
}

std::vector<uint8_t> Spool::get(Interval place) const {
  std::vector<uint8_t> bytes(place.size());
  file_.seekg(place.begin).read(reinterpret_cast<char*>(bytes.data()), place.size());
  check();
  return bytes;
}

void Spool::check() const {
  if (file_) return;
  fail("cannot-write",
       "a result is wrong, but no temporary file can hold it for a closer look: {}; set TMPDIR to "
       "a folder with room",
       std::generic_category().message(errno));
}

}  // namespace systolix
