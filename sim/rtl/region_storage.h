// External memory that holds the four regions and nothing else.
#pragma once

#include "runtime/board.h"
#include "sim/rtl/axi_memory.h"

namespace systolix {

// The accelerator checks its own addresses, so an access outside the regions is an InternalError.
class RegionStorage : public Storage {
 public:
  // Gives each region a bus address. The regions must outlive their use.
  RegionAddresses map(const Regions& regions);

  bool read(uint32_t address, std::span<uint8_t> data) override;
  bool write(uint32_t address, std::span<const uint8_t> data,
             std::span<const uint8_t> enables) override;

 private:
  std::span<uint8_t> locate(uint32_t address, size_t bytes) const;

  Regions regions_;
  RegionAddresses addresses_{};
};

}  // namespace systolix
