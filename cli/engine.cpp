#include "cli/engine.h"

#include "cli/progress_bar.h"
#include "core/error.h"
#include "runtime/runner.h"
#include "sim/isa_device.h"
#include "sim/reference.h"
#include "sim/rtl_device.h"

namespace systolix::cli {

namespace {

// Faulty RTL can keep busy for ever, which the device does not see as a hang.
void check_not_runaway(int64_t cycles, const Timing& timing) {
  constexpr int kSlack = 64;  // far above what random stalls cost
  if (cycles > kSlack * timing.cycles + (1 << 18)) {
    throw RunError(
        "hang", fmt::format("the accelerator is still busy after {} cycles, of {} expected", cycles,
                            timing.cycles));
  }
}

}  // namespace

ProbedTensor as_probed(const Value& value) {
  return {value.type,
          value.shape,
          {value.bytes.begin(), value.bytes.end()},
          std::vector<uint8_t>(value.bytes.size(), 1)};
}

Execution execute_reference(const Graph& graph, const std::vector<Value>& inputs, Keep keep) {
  int64_t macs = 0;
  for (const Operator& op : graph.operators) macs += mac_count(graph, op);
  ProgressBar bar("reference", macs);
  int64_t macs_done = 0;

  Execution execution;
  execution.outputs =
      run_reference(graph, inputs, [&](const Operator& op, TensorId id, const Value& value) {
        if (keep == Keep::kTensors) execution.tensors[id] = as_probed(value);
        bar.update(macs_done += mac_count(graph, op));
      });
  for (size_t i = 0; keep == Keep::kTensors && i < inputs.size(); ++i) {
    execution.tensors[graph.inputs[i].tensor] = as_probed(inputs[i]);
  }
  return execution;
}

Execution execute(const std::string& engine, const Program& program, const Timing& timing,
                  const std::vector<Value>& inputs, Keep keep, const RtlOptions& rtl,
                  const WaveWindow& waves) {
  Execution execution;
  const bool is_isa = engine == "isa";
  const std::unique_ptr<Device> device =
      is_isa
          ? make_isa_device(program.target, keep == Keep::kTensors ? &execution.tensors : nullptr)
          : make_recorded_device(engine == "rtl" ? make_rtl_device : make_systemc_device,
                                 program.target, rtl, {keep == Keep::kTensors, waves},
                                 execution.recording);

  ProgressBar bar(engine, is_isa ? timing.split.array + timing.split.vector : timing.cycles);
  RunResult result = run_program(program, *device, inputs, [&](int64_t done) {
    bar.update(done);
    if (!is_isa) check_not_runaway(done, timing);
  });
  execution.counters = result.counters;
  if (!is_isa) execution.tensors = execution.recording.tensors;
  execution.outputs = std::move(result.outputs);
  execution.cycles = is_isa ? timing.cycles : result.counters.cycles;
  if (keep == Keep::kTensors) {
    for (const auto& [id, value] : result.tensors) execution.tensors[id] = as_probed(value);
  }
  return execution;
}

}  // namespace systolix::cli
