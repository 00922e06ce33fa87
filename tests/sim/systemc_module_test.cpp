// The module on a platform that is less polite than the engine's own.
#include "core/isa/target_file.h"
#include "core/support/error.h"
#include "runtime/runner.h"
#include "sim/systemc/accelerator.h"
#include "sim/systemc/host.h"
#include "tests/support/mirror_program.h"

namespace systolix {
namespace {

using sc_core::sc_time;

// The kernel returns a reference, which moves on with time.
sc_time now() { return sc_core::sc_time_stamp(); }

class Bench : public sc_core::sc_module {
 public:
  SC_HAS_PROCESS(Bench);
  explicit Bench(const sc_core::sc_module_name& name) : sc_module(name) {
    host_->registers.bind(accelerator_.registers);
    accelerator_.memory.bind(from_accelerator_);
    from_accelerator_.register_b_transport(this, &Bench::relay);
    to_memory_.bind(host_->memory);
    accelerator_.interrupt.bind(interrupt_);
    host_->interrupt.bind(interrupt_);
    SC_THREAD(test);
    SC_METHOD(note_rise);
    sensitive << interrupt_.posedge_event();
  }

  bool has_finished = false;

 private:
  void test() {
    check_bad_accesses();
    check_time();
    check_memory_that_waits_or_fails();
    check_restart_without_acknowledge();
    has_finished = true;
  }

  void check_bad_accesses() {
    const auto status_of = [&](uint64_t address, unsigned length, bool has_enables) {
      std::array<uint8_t, 8> data{};
      tlm::tlm_generic_payload payload;
      payload.set_read();
      payload.set_address(address);
      payload.set_data_ptr(data.data());
      payload.set_data_length(length);
      payload.set_streaming_width(length);
      payload.set_byte_enable_ptr(has_enables ? data.data() : nullptr);
      sc_time delay;
      host_->registers->b_transport(payload, delay);
      return payload.get_response_status();
    };
    SYSTOLIX_CHECK(status_of(0, 4, false) == tlm::TLM_OK_RESPONSE);
    SYSTOLIX_CHECK(status_of(2, 4, false) == tlm::TLM_ADDRESS_ERROR_RESPONSE);
    SYSTOLIX_CHECK(status_of(0x100, 4, false) == tlm::TLM_ADDRESS_ERROR_RESPONSE);
    SYSTOLIX_CHECK(status_of(0, 8, false) == tlm::TLM_BURST_ERROR_RESPONSE);
    SYSTOLIX_CHECK(status_of(0, 4, true) == tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE);
  }

  // A run takes its cycles in simulated time, and a little more for the register accesses.
  void check_time() {
    for (const int quantum : {0, 7, 100'000}) {
      set_quantum(quantum);
      wait(sc_time(1, sc_core::SC_MS));
      const sc_time start = now();
      const auto cycles = static_cast<double>(run_mirror());
      const double passed = (now() - start) / accelerator_.clock_period();
      SYSTOLIX_CHECK(passed > cycles && passed < cycles + 200, "{} for {}", passed, cycles);
    }
  }

  void check_memory_that_waits_or_fails() {
    const int64_t cycles = run_mirror();
    memory_waits_ = true;
    SYSTOLIX_CHECK(run_mirror() == cycles);

    memory_fails_ = true;
    std::string message;
    try {
      run_mirror();
    } catch (const RunError& error) {
      message = error.what();
    }
    SYSTOLIX_CHECK(message.ends_with("the bus answered with an error"));
    memory_waits_ = memory_fails_ = false;
  }

  // Each of these empty runs ends within the quantum that it starts in.
  void check_restart_without_acknowledge() {
    for (uint32_t i = 0; i < SYSTOLIX_REG_STREAM_START_COUNT; ++i) {
      host_->write_register(SYSTOLIX_REG_STREAM_START + 4 * i, 0);
      host_->write_register(SYSTOLIX_REG_STREAM_END + 4 * i, 0);
    }
    for (int i = 0; i < 3; ++i) {
      const sc_time start = now();
      host_->write_register(SYSTOLIX_REG_CONTROL, SYSTOLIX_CONTROL_START);
      wait(sc_time(10, sc_core::SC_US));
      SYSTOLIX_CHECK(interrupt_.read() && last_rise_ > start);
    }
  }

  int64_t run_mirror() {
    const RunResult result =
        run_program(mirror_.assemble(), *device_, std::vector{mirror_.input()});
    SYSTOLIX_CHECK(result.outputs.at(0) == mirror_.expected_output());
    return result.counters.cycles;
  }

  void set_quantum(int cycles) const {
    tlm::tlm_global_quantum::instance().set(accelerator_.clock_period() * cycles);
  }

  void note_rise() { last_rise_ = now(); }

  void relay(tlm::tlm_generic_payload& payload, sc_time& delay) {
    if (memory_waits_) wait(delay + sc_time(3, sc_core::SC_US));
    to_memory_->b_transport(payload, delay);
    if (memory_fails_) payload.set_response_status(tlm::TLM_ADDRESS_ERROR_RESPONSE);
  }

  MirrorProgram mirror_{load_target("tiny")};
  AcceleratorModule accelerator_{"accelerator", mirror_.target};
  std::shared_ptr<HostModule> host_ =
      std::make_shared<HostModule>("host", accelerator_.clock_period());
  std::unique_ptr<Device> device_ = make_board_device(host_, mirror_.target);
  tlm_utils::simple_target_socket<Bench> from_accelerator_{"from_accelerator"};
  tlm_utils::simple_initiator_socket<Bench> to_memory_{"to_memory"};
  sc_core::sc_signal<bool> interrupt_{"interrupt"};
  sc_time last_rise_;
  bool memory_waits_ = false;
  bool memory_fails_ = false;
};

}  // namespace
}  // namespace systolix

int sc_main(int /*argc*/, char* /*argv*/[]) {
  systolix::Bench bench("bench");
  sc_core::sc_start();  // returns only if the idle module makes no events
  return bench.has_finished ? 0 : 1;
}
