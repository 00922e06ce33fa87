#pragma once

#include "runtime/board.h"
#include "sim/rtl/region_storage.h"
#include "sim/rtl/testbench.h"

namespace systolix {

// The testbench, with the regions as its memory.
class RtlBoard : public Board {
 public:
  RtlBoard(const Target& target, const RtlOptions& options,
           std::shared_ptr<RegionStorage> storage = std::make_shared<RegionStorage>())
      : storage_(std::move(storage)), testbench_(target, *storage_, options) {}

  uint32_t read_register(uint32_t offset) override { return testbench_.read_register(offset); }
  void write_register(uint32_t offset, uint32_t value) override {
    testbench_.write_register(offset, value);
  }
  uint32_t wait_for_interrupt(uint32_t limit) override {
    return static_cast<uint32_t>(testbench_.run_until_interrupt(limit));
  }
  RegionAddresses map(const Regions& regions) override { return storage_->map(regions); }

  const Testbench& testbench() const { return testbench_; }

 private:
  std::shared_ptr<RegionStorage> storage_;
  Testbench testbench_;
};

}  // namespace systolix
