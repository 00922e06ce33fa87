#include "sim/session/engines.h"

#include <algorithm>
#include <mutex>

#include "core/support/error.h"
#include "runtime/reference.h"
#include "runtime/runner.h"
#include "sim/isa/device.h"
#include "sim/rtl/device.h"

namespace systolix {
namespace {

// The share stays below 1, which is for work that has ended.
Progress out_of(int64_t total, const ShareDone& progress) {
  return [total, &progress](int64_t done) {
    if (!progress) return;
    progress(static_cast<double>(done) / static_cast<double>(std::max(done, total) + 1));
  };
}

Execution execution_of(RunResult result, bool keeps_tensors, ProbedTensors probed) {
  if (keeps_tensors) {
    for (const auto& [id, value] : result.tensors) probed[id] = as_probed(value);
  }
  return {
      std::move(result.outputs), std::move(probed), result.counters.cycles, result.counters, {}};
}

class ReferenceRunner : public Runner {
 public:
  ReferenceRunner(Graph graph, bool keeps_tensors)
      : graph_(std::move(graph)), keeps_tensors_(keeps_tensors) {
    for (const Operator& op : graph_.operators) macs_ += mac_count(graph_, op);
  }

  Execution run(std::span<const Value> values, const ShareDone& progress) override {
    const Progress report = out_of(macs_, progress);
    int64_t macs_done = 0;
    Execution execution;
    execution.outputs =
        run_reference(graph_, values, [&](const Operator& op, TensorId id, const Value& value) {
          if (keeps_tensors_) execution.tensors[id] = as_probed(value);
          report(macs_done += mac_count(graph_, op));
        });
    for (size_t i = 0; keeps_tensors_ && i < values.size(); ++i) {
      const TensorId id = graph_.inputs[i].tensor;
      execution.tensors[id] =
          as_probed({values[i].type, graph_.tensors[id].shape, values[i].bytes});
    }
    return execution;
  }

 private:
  Graph graph_;
  bool keeps_tensors_;
  int64_t macs_ = 0;
};

// A machine takes as long to set up as a small model takes to run, so idle ones are kept.
class IsaRunner : public Runner {
 public:
  IsaRunner(const TimedProgram& timed, bool keeps_tensors)
      : timed_(timed), keeps_tensors_(keeps_tensors) {}

  Execution run(std::span<const Value> values, const ShareDone& progress) override {
    std::unique_ptr<Machine> machine = take_machine();
    const CycleSplit& split = timed_.timing.split;
    RunResult result = run_program(timed_.program, *machine->device, machine->memory.regions(),
                                   values, out_of(split.array + split.vector, progress));
    Execution execution =
        execution_of(std::move(result), keeps_tensors_, std::exchange(machine->probed, {}));
    execution.cycles = timed_.timing.cycles;
    const std::scoped_lock lock(mutex_);
    idle_.push_back(std::move(machine));
    return execution;
  }

 private:
  struct Machine {
    Machine(const Program& program, bool keeps_tensors)
        : memory(program),
          device(make_isa_device(program.target, keeps_tensors ? &probed : nullptr)) {}

    ExternalMemory memory;
    ProbedTensors probed;
    std::unique_ptr<Device> device;
  };

  std::unique_ptr<Machine> take_machine() {
    if (const std::scoped_lock lock(mutex_); !idle_.empty()) {
      std::unique_ptr<Machine> machine = std::move(idle_.back());
      idle_.pop_back();
      return machine;
    }
    return std::make_unique<Machine>(timed_.program, keeps_tensors_);
  }

  const TimedProgram& timed_;
  bool keeps_tensors_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Machine>> idle_;
};

// Each run has a device of its own, and so starts from reset.
class RtlRunner : public Runner {
 public:
  RtlRunner(const TimedProgram& timed, Engine engine, const SessionOptions& options)
      : timed_(timed),
        in_systemc_(engine == Engine::kSystemc),
        rtl_(options.rtl ? *options.rtl : RtlOptions::from_environment()),
        recording_{options.keeps_tensors, options.waves} {}

  // SystemC has one current kernel for the whole process, and there is one file for waveforms.
  bool runs_in_parallel() const override { return !in_systemc_ && rtl_.trace.empty(); }

  Execution run(std::span<const Value> values, const ShareDone& progress) override {
    static std::mutex turns;
    std::unique_lock turn(turns, std::defer_lock);
    if (!runs_in_parallel()) turn.lock();

    Recording recording;
    const std::unique_ptr<Device> device =
        make_recorded_device(in_systemc_ ? make_systemc_device : make_rtl_device,
                             timed_.program.target, rtl_, recording_, recording);
    RunResult result =
        run_program(timed_.program, *device, values, out_of(timed_.timing.cycles, progress));
    Execution execution =
        execution_of(std::move(result), recording_.keeps_tensors, recording.tensors);
    execution.recording = std::move(recording);
    return execution;
  }

 private:
  const TimedProgram& timed_;
  bool in_systemc_;
  RtlOptions rtl_;
  RecordingOptions recording_;
};

class DeviceRunner : public Runner {
 public:
  DeviceRunner(const TimedProgram& timed, std::unique_ptr<Device> device, const Regions& regions)
      : timed_(timed), device_(std::move(device)), regions_(regions) {}

  bool runs_in_parallel() const override { return false; }

  Execution run(std::span<const Value> values, const ShareDone& progress) override {
    const std::scoped_lock turn(turns_);
    return execution_of(run_program(timed_.program, *device_, regions_, values,
                                    out_of(timed_.timing.cycles, progress)),
                        /*keeps_tensors=*/false, {});
  }

 private:
  const TimedProgram& timed_;
  std::unique_ptr<Device> device_;
  Regions regions_;
  std::mutex turns_;
};

}  // namespace

std::unique_ptr<Runner> make_reference_runner(Graph graph, const SessionOptions& options) {
  return std::make_unique<ReferenceRunner>(std::move(graph), options.keeps_tensors);
}

std::unique_ptr<Runner> make_runner(const TimedProgram& timed, Engine engine,
                                    const SessionOptions& options) {
  if (engine == Engine::kReference) {
    fail("usage", "the reference runs a model, and not a compiled program");
  }
  if (engine == Engine::kIsa) return std::make_unique<IsaRunner>(timed, options.keeps_tensors);
  return std::make_unique<RtlRunner>(timed, engine, options);
}

std::unique_ptr<Runner> make_runner(const TimedProgram& timed, std::unique_ptr<Device> device,
                                    const Regions& regions) {
  return std::make_unique<DeviceRunner>(timed, std::move(device), regions);
}

}  // namespace systolix
