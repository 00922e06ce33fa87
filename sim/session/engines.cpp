#include "sim/session/engines.h"

#include <algorithm>
#include <mutex>

#include "core/support/error.h"
#include "kernels/evaluate.h"
#include "runtime/ports.h"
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

Execution execution_of(RunResult result, TensorWatcher* watcher) {
  if (watcher != nullptr) {
    for (const auto& [id, value] : result.tensors) watcher->see_whole(id, value);
  }
  return {std::move(result.outputs), {}, result.counters.cycles, result.counters, {}};
}

class ReferenceRunner : public Runner {
 public:
  explicit ReferenceRunner(Graph graph)
      : graph_(std::move(graph)), inputs_(tensors_at(graph_, graph_.inputs)) {
    for (const Operator& op : graph_.operators) macs_ += mac_count(graph_, op);
  }

  Execution run(std::span<const Value> values, TensorWatcher* watcher,
                const ShareDone& progress) override {
    const std::vector<Value> sample = as_sample(inputs_, values);
    for (size_t i = 0; watcher != nullptr && i < sample.size(); ++i) {
      watcher->see_whole(inputs_[i].model_index, sample[i]);
    }
    const Progress report = out_of(macs_, progress);
    int64_t macs_done = 0;
    Execution execution;
    execution.outputs =
        evaluate_graph(graph_, sample, [&](const Operator& op, TensorId id, const Value& value) {
          if (watcher != nullptr) watcher->see_whole(id, value);
          report(macs_done += mac_count(graph_, op));
        });
    return execution;
  }

 private:
  Graph graph_;
  std::vector<ProgramTensor> inputs_;
  int64_t macs_ = 0;
};

// A machine takes as long to set up as a small model takes to run, so idle ones are kept. A run
// with a watcher has a machine of its own, which is wired to that watcher.
class IsaRunner : public Runner {
 public:
  explicit IsaRunner(const TimedProgram& timed) : timed_(timed) {}

  Execution run(std::span<const Value> values, TensorWatcher* watcher,
                const ShareDone& progress) override {
    std::unique_ptr<Machine> machine =
        watcher != nullptr ? std::make_unique<Machine>(timed_.program, watcher) : take_machine();
    const CycleSplit& split = timed_.timing.split;
    RunResult result = run_program(timed_.program, *machine->device, machine->memory.regions(),
                                   values, out_of(split.array + split.vector, progress));
    Execution execution = execution_of(std::move(result), watcher);
    execution.cycles = timed_.timing.cycles;
    if (watcher == nullptr) {
      const std::scoped_lock lock(mutex_);
      idle_.push_back(std::move(machine));
    }
    return execution;
  }

 private:
  struct Machine {
    Machine(const Program& program, TensorWatcher* watcher)
        : memory(program), device(make_isa_device(program.target, watcher)) {}

    ExternalMemory memory;
    std::unique_ptr<Device> device;
  };

  std::unique_ptr<Machine> take_machine() {
    if (const std::scoped_lock lock(mutex_); !idle_.empty()) {
      std::unique_ptr<Machine> machine = std::move(idle_.back());
      idle_.pop_back();
      return machine;
    }
    return std::make_unique<Machine>(timed_.program, nullptr);
  }

  const TimedProgram& timed_;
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
        waves_(options.waves) {}

  // SystemC has one current kernel for the whole process, and there is one file for waveforms.
  bool runs_in_parallel() const override { return !in_systemc_ && rtl_.trace.empty(); }

  Execution run(std::span<const Value> values, TensorWatcher* watcher,
                const ShareDone& progress) override {
    static std::mutex turns;
    std::unique_lock turn(turns, std::defer_lock);
    if (!runs_in_parallel()) turn.lock();

    Recording recording;
    const std::unique_ptr<Device> device = make_recorded_device(
        in_systemc_ ? make_systemc_device : make_rtl_device, timed_.program.target, timed_.timing,
        rtl_, {watcher, waves_}, recording);
    RunResult result =
        run_program(timed_.program, *device, values, out_of(timed_.timing.cycles, progress));
    Execution execution = execution_of(std::move(result), watcher);
    execution.recording = std::move(recording);
    return execution;
  }

 private:
  const TimedProgram& timed_;
  bool in_systemc_;
  RtlOptions rtl_;
  WaveWindow waves_;
};

class DeviceRunner : public Runner {
 public:
  DeviceRunner(const TimedProgram& timed, std::unique_ptr<Device> device, const Regions& regions)
      : timed_(timed), device_(std::move(device)), regions_(regions) {}

  bool runs_in_parallel() const override { return false; }

  Execution run(std::span<const Value> values, TensorWatcher* watcher,
                const ShareDone& progress) override {
    const std::scoped_lock turn(turns_);
    return execution_of(run_program(timed_.program, *device_, regions_, values,
                                    out_of(timed_.timing.cycles, progress)),
                        watcher);
  }

 private:
  const TimedProgram& timed_;
  std::unique_ptr<Device> device_;
  Regions regions_;
  std::mutex turns_;
};

}  // namespace

std::unique_ptr<Runner> make_reference_runner(Graph graph) {
  return std::make_unique<ReferenceRunner>(std::move(graph));
}

std::unique_ptr<Runner> make_runner(const TimedProgram& timed, Engine engine,
                                    const SessionOptions& options) {
  if (engine == Engine::kReference) {
    fail("usage", "the reference runs a model, and not a compiled program");
  }
  if (engine == Engine::kIsa) return std::make_unique<IsaRunner>(timed);
  return std::make_unique<RtlRunner>(timed, engine, options);
}

std::unique_ptr<Runner> make_runner(const TimedProgram& timed, std::unique_ptr<Device> device,
                                    const Regions& regions) {
  return std::make_unique<DeviceRunner>(timed, std::move(device), regions);
}

}  // namespace systolix
