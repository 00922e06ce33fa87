// The accelerator's RTL as a SystemC module, for loosely timed TLM-2.0 platforms.
#pragma once

#include <tlm_utils/simple_initiator_socket.h>
#include <tlm_utils/simple_target_socket.h>

#include <systemc>
#include <tlm>

#include "core/isa/target.h"
#include "sim/rtl/testbench.h"

namespace systolix {

// The module clocks itself at the target's `clock_mhz`, and costs nothing while idle. It runs ahead
// of the kernel by up to the global quantum. Its memory timing is that of the target's `memory`,
// whatever delay the platform annotates, so its cycles equal those of every other engine.
class AcceleratorModule : public sc_core::sc_module, private Storage {
 public:
  // Aligned 32-bit reads and writes, at offsets below kRegisterSpace.
  tlm_utils::simple_target_socket<AcceleratorModule> registers{"registers"};
  // One transaction for each AXI burst; writes have byte enables unless they fill every byte.
  tlm_utils::simple_initiator_socket<AcceleratorModule> memory{"memory"};
  // High from the end of a run until it is acknowledged.
  sc_core::sc_out<bool> interrupt{"interrupt"};

  static constexpr uint64_t kRegisterSpace = 0x100;

  SC_HAS_PROCESS(AcceleratorModule);
  AcceleratorModule(const sc_core::sc_module_name& name, const Target& target,
                    const RtlOptions& options = RtlOptions::from_environment());

  const sc_core::sc_time& clock_period() const { return period_; }

 private:
  void access_register(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);
  void run();
  void advance();
  void drive_interrupt();
  void account_for_cycles();

  bool read(uint32_t address, std::span<uint8_t> data) override;
  bool write(uint32_t address, std::span<const uint8_t> data,
             std::span<const uint8_t> enables) override;
  bool transport(tlm::tlm_command command, uint32_t address, std::span<const uint8_t> data,
                 std::span<const uint8_t> enables);

  sc_core::sc_time period_;
  Testbench testbench_;
  sc_core::sc_mutex testbench_lock_;  // the platform's memory may wait in mid-cycle
  sc_core::sc_time local_time_;       // that the testbench has reached
  int64_t accounted_cycles_ = 0;
  bool is_busy_ = false;
  sc_core::sc_event became_busy_;
  bool interrupt_level_ = false;  // at the local time
  // One for each edge up to then, so that running ahead swallows no pulse.
  sc_core::sc_event_queue interrupt_edges_{"interrupt_edges"};
  bool driven_level_ = false;
};

}  // namespace systolix
