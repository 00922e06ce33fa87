#include "sim/systemc/host.h"

#include <vector>

#include "core/support/error.h"

namespace systolix {

HostModule::HostModule(const sc_core::sc_module_name& name, const sc_core::sc_time& tick)
    : sc_module(name), tick_(tick) {
  memory.register_b_transport(this, &HostModule::access_memory);
}

uint32_t HostModule::read_register(uint32_t offset) {
  return access_register(tlm::TLM_READ_COMMAND, offset, 0);
}

void HostModule::write_register(uint32_t offset, uint32_t value) {
  access_register(tlm::TLM_WRITE_COMMAND, offset, value);
}

uint32_t HostModule::wait_for_interrupt(uint32_t limit) {
  const uint64_t start = sc_core::sc_time_stamp().value();
  if (!interrupt.read()) wait(tick_ * limit, interrupt.posedge_event());
  return static_cast<uint32_t>((sc_core::sc_time_stamp().value() - start) / tick_.value());
}

uint32_t HostModule::access_register(tlm::tlm_command command, uint32_t offset, uint32_t value) {
  tlm::tlm_generic_payload payload;
  payload.set_command(command);
  payload.set_address(offset);
  payload.set_data_ptr(reinterpret_cast<unsigned char*>(&value));
  payload.set_data_length(sizeof value);
  payload.set_streaming_width(sizeof value);
  sc_core::sc_time delay;
  registers->b_transport(payload, delay);
  SYSTOLIX_CHECK(payload.is_response_ok(), "register {:#x}: {}", offset,
                 payload.get_response_string());
  wait(delay);
  return value;
}

void HostModule::access_memory(tlm::tlm_generic_payload& payload, sc_core::sc_time& /*delay*/) {
  const auto address = static_cast<uint32_t>(payload.get_address());
  const std::span data(payload.get_data_ptr(), payload.get_data_length());
  if (payload.is_read()) storage_.read(address, data);
  if (payload.is_write()) {
    std::vector<uint8_t> enables(data.size(), TLM_BYTE_ENABLED);
    if (const uint8_t* pattern = payload.get_byte_enable_ptr()) {
      for (size_t i = 0; i < data.size(); ++i) {
        enables[i] = pattern[i % payload.get_byte_enable_length()];
      }
    }
    storage_.write(address, data, enables);
  }
  payload.set_response_status(tlm::TLM_OK_RESPONSE);
}

}  // namespace systolix
