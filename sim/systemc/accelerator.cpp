#include "sim/systemc/accelerator.h"

#include <algorithm>
#include <cstring>

#include "runtime/driver/systolix_registers.h"

namespace systolix {
namespace {

using sc_core::sc_time;
using sc_core::sc_time_stamp;

constexpr unsigned kRegisterBytes = 4;

tlm::tlm_response_status check_register_access(const tlm::tlm_generic_payload& payload) {
  if (payload.get_address() >= AcceleratorModule::kRegisterSpace ||
      payload.get_address() % kRegisterBytes != 0) {
    return tlm::TLM_ADDRESS_ERROR_RESPONSE;
  }
  if (payload.get_data_length() != kRegisterBytes ||
      payload.get_streaming_width() < kRegisterBytes) {
    return tlm::TLM_BURST_ERROR_RESPONSE;
  }
  if (payload.get_byte_enable_ptr() != nullptr) return tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE;
  return tlm::TLM_OK_RESPONSE;
}

sc_time time_until(const sc_time& moment) {
  return moment > sc_time_stamp() ? moment - sc_time_stamp() : sc_core::SC_ZERO_TIME;
}

}  // namespace

AcceleratorModule::AcceleratorModule(const sc_core::sc_module_name& name, const Target& target,
                                     const RtlOptions& options)
    : sc_module(name),
      period_(1.0 / target.clock_mhz, sc_core::SC_US),
      testbench_(target, *this, options) {
  registers.register_b_transport(this, &AcceleratorModule::access_register);
  SC_THREAD(run);
  // A signal may have only one writer, and both `run` and the host's threads change the level.
  SC_METHOD(drive_interrupt);
  sensitive << interrupt_edges_;
  dont_initialize();
  interrupt.initialize(false);
}

void AcceleratorModule::access_register(tlm::tlm_generic_payload& payload, sc_time& delay) {
  payload.set_response_status(check_register_access(payload));
  if (payload.is_response_error()) return;
  // A host that runs ahead waits here, so that the access meets the accelerator's state of its
  // time.
  wait(delay);

  testbench_lock_.lock();
  if (!is_busy_) local_time_ = std::max(local_time_, sc_time_stamp());
  const auto offset = static_cast<uint32_t>(payload.get_address());
  uint32_t value = 0;
  if (payload.is_read()) {
    value = testbench_.read_register(offset);
    std::memcpy(payload.get_data_ptr(), &value, kRegisterBytes);
  } else if (payload.is_write()) {
    std::memcpy(&value, payload.get_data_ptr(), kRegisterBytes);
    testbench_.write_register(offset, value);
  }
  if (payload.is_write() && offset == SYSTOLIX_REG_CONTROL) {
    account_for_cycles();  // a short run could raise the interrupt again during the read
    is_busy_ = (testbench_.read_register(SYSTOLIX_REG_STATUS) & SYSTOLIX_STATUS_BUSY) != 0;
    if (is_busy_) became_busy_.notify();
  }
  account_for_cycles();
  delay = time_until(local_time_);
  testbench_lock_.unlock();
}

void AcceleratorModule::run() {
  while (true) {
    while (!is_busy_) wait(became_busy_);
    testbench_lock_.lock();
    advance();
    testbench_lock_.unlock();
    wait(time_until(local_time_));
  }
}

void AcceleratorModule::advance() {
  if (testbench_.interrupt()) {
    // The interrupt may be left over from a run that the host never acknowledged.
    is_busy_ = (testbench_.read_register(SYSTOLIX_REG_STATUS) & SYSTOLIX_STATUS_BUSY) != 0;
  } else {
    const sc_time quantum = tlm::tlm_global_quantum::instance().compute_local_quantum();
    testbench_.run_until_interrupt(std::max<int64_t>(1, static_cast<int64_t>(quantum / period_)));
  }
  account_for_cycles();
}

void AcceleratorModule::account_for_cycles() {
  local_time_ += sc_time::from_value(period_.value() * (testbench_.cycles() - accounted_cycles_));
  accounted_cycles_ = testbench_.cycles();
  if (interrupt_level_ != testbench_.interrupt()) {
    interrupt_level_ = testbench_.interrupt();
    interrupt_edges_.notify(time_until(local_time_));
  }
}

void AcceleratorModule::drive_interrupt() {
  driven_level_ = !driven_level_;
  interrupt.write(driven_level_);
}

bool AcceleratorModule::read(uint32_t address, std::span<uint8_t> data) {
  return transport(tlm::TLM_READ_COMMAND, address, data, {});
}

bool AcceleratorModule::write(uint32_t address, std::span<const uint8_t> data,
                              std::span<const uint8_t> enables) {
  const bool is_full = std::find(enables.begin(), enables.end(), 0) == enables.end();
  return transport(tlm::TLM_WRITE_COMMAND, address, data, is_full ? enables.first(0) : enables);
}

// A payload's pointers are not const, though a target may change only the data of a read.
bool AcceleratorModule::transport(tlm::tlm_command command, uint32_t address,
                                  std::span<const uint8_t> data, std::span<const uint8_t> enables) {
  tlm::tlm_generic_payload payload;
  payload.set_command(command);
  payload.set_address(address);
  payload.set_data_ptr(const_cast<uint8_t*>(data.data()));
  payload.set_data_length(data.size());
  payload.set_streaming_width(data.size());
  payload.set_byte_enable_ptr(enables.empty() ? nullptr : const_cast<uint8_t*>(enables.data()));
  payload.set_byte_enable_length(enables.size());
  account_for_cycles();
  sc_time delay = time_until(local_time_);
  memory->b_transport(payload, delay);
  return payload.is_response_ok();
}

}  // namespace systolix
