// A small virtual platform that runs a program on the accelerator's RTL:
//
//     host --registers--> accelerator --memory--> monitor --> host's RAM
//       ^------interrupt------'
//
// Usage: systemc_platform PROGRAM.sxb INPUT.npy...
#include <fmt/format.h>
#include <systolix/systemc.h>

namespace {

using namespace systolix;

// Stands where a platform's own interconnect would, and counts what passes.
struct Monitor : sc_core::sc_module {
  explicit Monitor(const sc_core::sc_module_name& name) : sc_module(name) {
    upstream.register_b_transport(this, &Monitor::forward);
  }

  void forward(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
    ++bursts;
    bytes += payload.get_data_length();
    downstream->b_transport(payload, delay);
  }

  tlm_utils::simple_target_socket<Monitor> upstream{"upstream"};
  tlm_utils::simple_initiator_socket<Monitor> downstream{"downstream"};
  int64_t bursts = 0;
  int64_t bytes = 0;
};

class Platform : public sc_core::sc_module {
 public:
  SC_HAS_PROCESS(Platform);
  Platform(const sc_core::sc_module_name& name, const Program& program, std::vector<Value> inputs)
      : sc_module(name),
        program_(program),
        inputs_(std::move(inputs)),
        accelerator_("accelerator", program.target),
        host_(std::make_shared<HostModule>("host", accelerator_.clock_period())) {
    host_->registers.bind(accelerator_.registers);
    accelerator_.memory.bind(monitor_.upstream);
    monitor_.downstream.bind(host_->memory);
    accelerator_.interrupt.bind(interrupt_);
    host_->interrupt.bind(interrupt_);
    SC_THREAD(run_software);
  }

 private:
  // The C driver runs in this thread, and each of its register accesses is a transaction.
  void run_software() {
    const auto device = make_board_device(host_, program_.target);
    const RunResult result = run_program(program_, *device, inputs_);
    for (const Value& output : result.outputs) {
      fmt::print("Output bytes: {}\n", fmt::join(output.bytes.as<int8_t>(), " "));
    }
    fmt::print("{} cycles, and {} bytes in {} bursts, by {}\n", result.counters.cycles,
               monitor_.bytes, monitor_.bursts, sc_core::sc_time_stamp().to_string());
  }

  const Program& program_;
  std::vector<Value> inputs_;
  AcceleratorModule accelerator_;
  std::shared_ptr<HostModule> host_;
  Monitor monitor_{"monitor"};
  sc_core::sc_signal<bool> interrupt_{"interrupt"};
};

}  // namespace

int sc_main(int argc, char* argv[]) try {
  if (argc < 2) fail("usage", "usage: {} PROGRAM.sxb INPUT.npy...", argv[0]);
  const Program program = load_program(argv[1]);
  check_input_count(program.inputs, argc - 2);
  std::vector<Value> inputs;
  for (const ProgramTensor& input : program.inputs) {
    inputs.push_back(read_array(input, argv[2 + inputs.size()]));
  }
  Platform platform("platform", program, std::move(inputs));
  sc_core::sc_start();  // returns once the software has ended and the accelerator is idle
  return 0;
} catch (const Error& error) {
  fmt::print(stderr, "{}\n", error.what());
  return error.exit_status();
}
