// The RTL with a flat memory, as C functions for the stand-ins in test_pynq.py.
#include <algorithm>

#include "core/isa/target_file.h"
#include "sim/rtl/testbench.h"

namespace systolix {
namespace {

class FlatBoard : private Storage {
 public:
  FlatBoard(const char* target, uint32_t base, std::span<uint8_t> memory)
      : base_(base),
        memory_(memory),
        testbench_(load_target(target), *this, RtlOptions::from_environment()) {}

  Testbench& testbench() { return testbench_; }

 private:
  bool read(uint32_t address, std::span<uint8_t> data) override {
    if (!holds(address, data.size())) return false;
    std::copy_n(&memory_[address - base_], data.size(), data.begin());
    return true;
  }

  bool write(uint32_t address, std::span<const uint8_t> data,
             std::span<const uint8_t> enables) override {
    if (!holds(address, data.size())) return false;
    for (size_t i = 0; i < data.size(); ++i) {
      if (enables[i] != 0) memory_[address - base_ + i] = data[i];
    }
    return true;
  }

  bool holds(uint32_t address, size_t bytes) const {
    return address - base_ + bytes <= memory_.size();
  }

  uint32_t base_;
  std::span<uint8_t> memory_;
  Testbench testbench_;
};

}  // namespace

extern "C" {

void* board_open(const char* target, uint32_t base, uint8_t* memory, uint32_t bytes) {
  return new FlatBoard(target, base, {memory, bytes});
}

void board_close(void* board) { delete static_cast<FlatBoard*>(board); }

// Time passes while the processor looks.
uint32_t board_read(void* board, uint32_t offset) {
  Testbench& testbench = static_cast<FlatBoard*>(board)->testbench();
  testbench.run_until_interrupt(500);
  return testbench.read_register(offset);
}

void board_write(void* board, uint32_t offset, uint32_t value) {
  static_cast<FlatBoard*>(board)->testbench().write_register(offset, value);
}
}

}  // namespace systolix
