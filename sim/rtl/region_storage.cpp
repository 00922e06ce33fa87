#include "sim/rtl/region_storage.h"

#include <algorithm>

#include "core/isa/isa.h"
#include "core/support/error.h"

namespace systolix {

// Regions go downward from the top of the address space with a free page above each, so that a
// dropped high address bit or an overrun lands outside them all.
RegionAddresses RegionStorage::map(const Regions& regions) {
  constexpr int64_t kPage = isa::kRegionAlignment;
  int64_t address = int64_t{1} << 32;
  for (size_t i = 0; i < regions.size(); ++i) {
    address -= (std::ssize(regions[i]) + 2 * kPage - 1) / kPage * kPage;
    if (address < 0) fail("program-too-large", "the program needs more than 4 GiB of memory");
    addresses_[i] = static_cast<uint32_t>(address);
  }
  regions_ = regions;
  return addresses_;
}

bool RegionStorage::read(uint32_t address, std::span<uint8_t> data) {
  std::copy_n(locate(address, data.size()).begin(), data.size(), data.begin());
  return true;
}

bool RegionStorage::write(uint32_t address, std::span<const uint8_t> data,
                          std::span<const uint8_t> enables) {
  const std::span<uint8_t> memory = locate(address, data.size());
  for (size_t i = 0; i < data.size(); ++i) {
    memory[i] = (memory[i] & ~enables[i]) | (data[i] & enables[i]);
  }
  return true;
}

std::span<uint8_t> RegionStorage::locate(uint32_t address, size_t bytes) const {
  for (size_t i = 0; i < regions_.size(); ++i) {
    const uint64_t offset = address - addresses_[i];
    if (offset + bytes <= regions_[i].size()) return regions_[i].subspan(offset, bytes);
  }
  fail_internal("a burst of {} bytes at {:#x} lies outside every region", bytes, address);
}

}  // namespace systolix
