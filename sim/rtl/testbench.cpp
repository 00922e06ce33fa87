#include "sim/rtl/testbench.h"

#include <mutex>

#include "core/support/error.h"
#include "core/support/file.h"
#include "sim/rtl/verilate.h"

namespace systolix {
namespace {

constexpr int kResetCycles = 16;        // what AXI peripherals conventionally get
constexpr int kRegisterPatience = 256;  // cycles

VerilatedCore* create_core(const CoreFunctions& functions, const RtlOptions& options) {
  // Seeding one of Verilator's contexts restarts the random bits of every thread.
  static std::mutex seed_mutex;
  const std::scoped_lock lock(seed_mutex);
  if (options.trace.empty()) return functions.create(options.state_seed, nullptr);
  write_file(options.trace, "");  // Verilator would say nothing about a path that it cannot write
  return functions.create(options.state_seed, options.trace.c_str());
}

BusParameters bus_of(const Target& target) {
  return {target.hardware.bus_bytes, target.hardware.max_burst, bus_rate(target),
          target.memory.latency_cycles};
}

}  // namespace

Testbench::Testbench(const Target& target, Storage& storage, const RtlOptions& options)
    : functions_(load_verilated(target.hardware, options)),
      core_(create_core(functions_, options), functions_.destroy),
      observe_(options.observe),
      memory_(bus_of(target), storage, options.stall_seed) {
  inputs_.is_traced = !observe_;
  for (int i = 0; i < kResetCycles; ++i) functions_.clock(core_.get(), &inputs_, &outputs_);
  inputs_.rst_n = true;
}

void Testbench::clock() {
  const AxiRequest request = outputs_.memory;
  if (!functions_.clock(core_.get(), &inputs_, &outputs_)) {
    fail_internal("an assertion in the RTL failed in cycle {} after reset", cycles_);
  }
  if (observe_) inputs_.is_traced = observe_(outputs_.events);
  memory_.clock(request, inputs_.memory);
  ++cycles_;
}

int64_t Testbench::run_until_interrupt(int64_t limit) {
  const int64_t start = cycles_;
  while (!interrupt() && cycles_ - start < limit) clock();
  return cycles_ - start;
}

uint32_t Testbench::read_register(uint32_t offset) {
  inputs_.registers.arvalid = true;
  return finish_register_access(offset).rdata;
}

void Testbench::write_register(uint32_t offset, uint32_t value) {
  // However quick the host is, the run that has ended must not slow the next one.
  while (interrupt() && memory_.is_in_debt()) clock();
  inputs_.registers.awvalid = true;
  inputs_.registers.wvalid = true;
  inputs_.registers.wdata = value;
  finish_register_access(offset);
}

LiteResponse Testbench::finish_register_access(uint32_t offset) {
  LiteRequest& request = inputs_.registers;
  request.address = static_cast<uint8_t>(offset);
  const bool is_read = request.arvalid;
  for (int i = 0; i < kRegisterPatience; ++i) {
    const LiteResponse response = outputs_.registers;
    const bool was_accepted = !request.arvalid && !request.awvalid && !request.wvalid;
    clock();
    if (response.rvalid || response.bvalid) {
      SYSTOLIX_CHECK(was_accepted && response.rvalid == is_read && response.bvalid != is_read,
                     "AXI4-Lite violation: a response with no request before it");
      SYSTOLIX_CHECK((is_read ? response.rresp : response.bresp) == kAxiOkay,
                     "register {:#x} answered with an error", offset);
      return response;
    }
    request.arvalid &= !response.arready;
    request.awvalid &= !response.awready;
    request.wvalid &= !response.wready;
  }
  throw RunError("hang", fmt::format("register {:#x} does not answer", offset));
}

}  // namespace systolix
