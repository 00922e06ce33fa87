// The processor's side of a TLM-2.0 platform, as a board for the C driver.
#pragma once

#include <tlm_utils/simple_initiator_socket.h>
#include <tlm_utils/simple_target_socket.h>

#include <systemc>
#include <tlm>

#include "runtime/board.h"
#include "sim/rtl/region_storage.h"

namespace systolix {

// Reaches the accelerator's registers, and owns the memory that the regions lie in. The functions
// of Board wait, so only a SystemC thread may call them.
class HostModule : public sc_core::sc_module, public Board {
 public:
  tlm_utils::simple_initiator_socket<HostModule> registers{"registers"};
  tlm_utils::simple_target_socket<HostModule> memory{"memory"};
  sc_core::sc_in<bool> interrupt{"interrupt"};

  HostModule(const sc_core::sc_module_name& name, const sc_core::sc_time& tick);

  uint32_t read_register(uint32_t offset) override;
  void write_register(uint32_t offset, uint32_t value) override;
  uint32_t wait_for_interrupt(uint32_t limit) override;
  RegionAddresses map(const Regions& regions) override { return storage_.map(regions); }

 private:
  uint32_t access_register(tlm::tlm_command command, uint32_t offset, uint32_t value);
  void access_memory(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);

  sc_core::sc_time tick_;
  RegionStorage storage_;
};

}  // namespace systolix
