// The `systemc` engine, built as a plug-in: the accelerator's module wired to a host.
#include <exception>
#include <utility>

#include "core/support/error.h"
#include "sim/systemc/accelerator.h"
#include "sim/systemc/host.h"
#include "sim/systemc/stack_bounds.h"

namespace systolix {
namespace {

constexpr int kQuantumCycles = 1024;
constexpr size_t kHostStackBytes = 1 << 20;  // the caller's progress callback runs on it

class Platform : public sc_core::sc_module {
 public:
  SC_HAS_PROCESS(Platform);
  Platform(const sc_core::sc_module_name& name, const Target& target, const RtlOptions& options)
      : sc_module(name),
        accelerator_("accelerator", target, options),
        host_(std::make_shared<HostModule>("host", accelerator_.clock_period())),
        device_(make_board_device(host_, target)) {
    host_->registers.bind(accelerator_.registers);
    accelerator_.memory.bind(host_->memory);
    accelerator_.interrupt.bind(interrupt_);
    host_->interrupt.bind(interrupt_);
    SC_THREAD(serve);
    set_stack_size(kHostStackBytes);
  }

  // Runs the kernel until the host's thread has done `job`.
  void execute(std::function<void(Device&)> job) {
    tlm::tlm_global_quantum::instance().set(accelerator_.clock_period() * kQuantumCycles);
    job_ = std::move(job);
    job_arrived_.notify(sc_core::SC_ZERO_TIME);
    {
      [[maybe_unused]] const KeepStackBounds keep;
      sc_core::sc_start();
    }
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
  }

 private:
  void serve() {
    while (true) {
      while (!job_) wait(job_arrived_);
      try {
        job_(*device_);
      } catch (const sc_core::sc_unwind_exception&) {
        throw;
      } catch (const std::exception&) {
        failure_ = std::current_exception();  // the kernel would keep only its text
      }
      job_ = nullptr;
      sc_core::sc_pause();
    }
  }

  AcceleratorModule accelerator_;
  std::shared_ptr<HostModule> host_;
  sc_core::sc_signal<bool> interrupt_{"interrupt"};
  std::unique_ptr<Device> device_;
  std::function<void(Device&)> job_;
  sc_core::sc_event job_arrived_;
  std::exception_ptr failure_;
};

// A kernel elaborates only once, so each device has its own. The standard knows of just one; this
// relies on how the Accellera implementation finds it.
class SystemcDevice : public Device {
 public:
  SystemcDevice(const Target& target, const RtlOptions& options) {
    sc_core::sc_curr_simcontext = &kernel_;
    platform_ = std::make_unique<Platform>("platform", target, options);
  }
  ~SystemcDevice() override { sc_core::sc_curr_simcontext = &kernel_; }

  Counters run(const Segment& segment, const Regions& regions, const Progress& progress) override {
    sc_core::sc_curr_simcontext = &kernel_;
    Counters counters;
    try {
      platform_->execute(
          [&](Device& device) { counters = device.run(segment, regions, progress); });
    } catch (const sc_core::sc_report& report) {
      throw InternalError(report.get_msg());
    }
    return counters;
  }

 private:
  sc_core::sc_simcontext kernel_;
  std::unique_ptr<Platform> platform_;
};

}  // namespace

extern "C" Device* systolix_new_systemc_device(const Target& target, const RtlOptions& options) {
  return new SystemcDevice(target, options);
}

}  // namespace systolix

// SystemC's library refers to this, but only its own main() would call it.
int sc_main(int /*argc*/, char* /*argv*/[]) { return EXIT_FAILURE; }
