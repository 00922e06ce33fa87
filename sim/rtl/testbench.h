// The Verilated accelerator with a memory on its AXI4 port and a master on its register port. It
// touches nothing but pins, and both RTL engines are built on it.
#pragma once

#include <cstdint>
#include <memory>

#include "core/isa/target.h"
#include "sim/rtl/axi_memory.h"
#include "sim/rtl/options.h"
#include "sim/rtl/pins.h"

namespace systolix {

class Testbench {
 public:
  // Verilates the target unless the cache has it, and resets it.
  Testbench(const Target& target, Storage& storage, const RtlOptions& options);

  // Each is a whole AXI4-Lite transaction, and takes a few cycles.
  uint32_t read_register(uint32_t offset);
  void write_register(uint32_t offset, uint32_t value);

  // Runs for `limit` cycles or until the interrupt line is high, and returns the cycles run.
  int64_t run_until_interrupt(int64_t limit);
  void clock();

  bool interrupt() const { return outputs_.irq; }
  int64_t cycles() const { return cycles_; }  // since reset
  const AxiMemory& memory() const { return memory_; }

 private:
  LiteResponse finish_register_access(uint32_t offset);

  const CoreFunctions& functions_;
  std::unique_ptr<VerilatedCore, void (*)(VerilatedCore*)> core_;
  std::function<bool(const CoreEvents&)> observe_;
  AxiMemory memory_;
  CoreInputs inputs_;
  CoreOutputs outputs_;
  int64_t cycles_ = 0;
};

}  // namespace systolix
