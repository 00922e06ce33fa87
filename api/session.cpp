#include "api/session.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <mutex>

#include "api/parallel.h"
#include "core/error.h"
#include "runtime/runner.h"
#include "sim/isa_device.h"
#include "sim/reference.h"
#include "sim/rtl_device.h"

namespace systolix {
namespace {

constexpr std::array<std::string_view, 4> kEngineNames{"reference", "isa", "rtl", "systemc"};

void report(const ShareDone& progress, int64_t done, int64_t total) {
  if (progress)
    progress(static_cast<double>(done) / static_cast<double>(std::max(done, total) + 1));
}

Shape stacked(Shape shape, size_t samples) {
  if (!shape.empty() && shape[0] == 1) shape.erase(shape.begin());
  shape.insert(shape.begin(), static_cast<int32_t>(samples));
  return shape;
}

// What one run on the isa engine needs for itself, and a later one can use again.
struct IsaMachine {
  IsaMachine(const Program& program, bool keeps_tensors)
      : memory(program),
        device(make_isa_device(program.target, keeps_tensors ? &probed : nullptr)) {}

  ExternalMemory memory;
  ProbedTensors probed;
  std::unique_ptr<Device> device;
};

// Adds up the progress of samples on several threads. Once the listener throws, all of them do.
class BatchProgress {
 public:
  BatchProgress(const ShareDone& listener, size_t samples)
      : listener_(listener), shares_(samples) {}

  void update(size_t sample, double share) {
    constexpr double kLeastStep = 1e-3;
    if (!listener_ || (share < 1 && share < shares_[sample] + kLeastStep)) return;
    const std::scoped_lock lock(mutex_);
    if (failure_) std::rethrow_exception(failure_);
    done_ += share - std::exchange(shares_[sample], share);
    try {
      listener_(done_ / static_cast<double>(shares_.size()));
    } catch (...) {
      failure_ = std::current_exception();
      throw;
    }
  }

 private:
  const ShareDone& listener_;
  std::vector<double> shares_;
  double done_ = 0;
  std::mutex mutex_;
  std::exception_ptr failure_;
};

}  // namespace

struct Session::State {
  Execution run_on_reference(std::span<const Value> values, const ShareDone& progress) const;
  Execution run_on_isa(std::span<const Value> values, const ShareDone& progress);
  Execution run_on_rtl(std::span<const Value> values, const ShareDone& progress) const;
  Execution run_on_device(std::span<const Value> values, const ShareDone& progress);
  Execution execution_of(RunResult result, ProbedTensors probed) const;

  Engine engine = Engine::kReference;
  SessionOptions options;
  std::vector<ProgramTensor> inputs;
  std::vector<ProgramTensor> outputs;
  Graph graph;
  Program program;
  Timing timing;
  std::mutex mutex;  // for what follows
  std::vector<std::unique_ptr<IsaMachine>> idle;
  std::unique_ptr<Device> own_device;
  Regions own_regions;
};

Execution Session::State::run_on_reference(std::span<const Value> values,
                                           const ShareDone& progress) const {
  int64_t macs = 0;
  for (const Operator& op : graph.operators) macs += mac_count(graph, op);
  int64_t macs_done = 0;

  Execution execution;
  execution.outputs =
      run_reference(graph, values, [&](const Operator& op, TensorId id, const Value& value) {
        if (options.keeps_tensors) execution.tensors[id] = as_probed(value);
        report(progress, macs_done += mac_count(graph, op), macs);
      });
  for (size_t i = 0; options.keeps_tensors && i < values.size(); ++i) {
    execution.tensors[graph.inputs[i].tensor] = as_probed(values[i]);
  }
  return execution;
}

Execution Session::State::run_on_isa(std::span<const Value> values, const ShareDone& progress) {
  std::unique_ptr<IsaMachine> machine;
  if (const std::scoped_lock lock(mutex); !idle.empty()) {
    machine = std::move(idle.back());
    idle.pop_back();
  }
  if (!machine) machine = std::make_unique<IsaMachine>(program, options.keeps_tensors);

  RunResult result = run_program(
      program, *machine->device, machine->memory.regions(), values,
      [&](int64_t steps) { report(progress, steps, timing.split.array + timing.split.vector); });
  Execution execution = execution_of(std::move(result), std::exchange(machine->probed, {}));
  execution.cycles = timing.cycles;
  const std::scoped_lock lock(mutex);
  idle.push_back(std::move(machine));
  return execution;
}

// Each run has a device of its own, and so starts from reset.
Execution Session::State::run_on_rtl(std::span<const Value> values,
                                     const ShareDone& progress) const {
  static std::mutex systemc_mutex;  // its library has one current kernel for the whole process
  std::unique_lock systemc_lock(systemc_mutex, std::defer_lock);
  if (engine == Engine::kSystemc) systemc_lock.lock();

  Recording recording;
  const std::unique_ptr<Device> device = make_recorded_device(
      engine == Engine::kRtl ? make_rtl_device : make_systemc_device, program.target,
      options.rtl.value(), {options.keeps_tensors, options.waves}, recording);
  RunResult result = run_program(program, *device, values,
                                 [&](int64_t cycles) { report(progress, cycles, timing.cycles); });
  Execution execution = execution_of(std::move(result), recording.tensors);
  execution.recording = std::move(recording);
  return execution;
}

Execution Session::State::run_on_device(std::span<const Value> values, const ShareDone& progress) {
  const std::scoped_lock lock(mutex);
  return execution_of(run_program(program, *own_device, own_regions, values,
                                  [&](int64_t cycles) { report(progress, cycles, timing.cycles); }),
                      {});
}

Execution Session::State::execution_of(RunResult result, ProbedTensors probed) const {
  if (options.keeps_tensors) {
    for (const auto& [id, value] : result.tensors) probed[id] = as_probed(value);
  }
  return {
      std::move(result.outputs), std::move(probed), result.counters.cycles, result.counters, {}};
}

Session::Session(Graph graph, SessionOptions options) : state_(std::make_unique<State>()) {
  state_->options = std::move(options);
  state_->inputs = tensors_at(graph, graph.inputs);
  state_->outputs = tensors_at(graph, graph.outputs);
  state_->graph = std::move(graph);
}

Session::Session(Program program, Engine engine, SessionOptions options)
    : state_(std::make_unique<State>()) {
  if (engine == Engine::kReference) {
    fail("usage", "the reference runs a model, and not a compiled program");
  }
  if (engine != Engine::kIsa && !options.rtl) options.rtl = RtlOptions::from_environment();
  state_->engine = engine;
  state_->options = std::move(options);
  state_->inputs = program.inputs;
  state_->outputs = program.outputs;
  state_->timing = estimate(program);
  state_->program = std::move(program);
}

Session::Session(Program program, std::unique_ptr<Device> device, const Regions& regions)
    : Session(std::move(program)) {
  state_->own_device = std::move(device);
  state_->own_regions = regions;
}

Session::Session(Session&&) noexcept = default;
Session& Session::operator=(Session&&) noexcept = default;
Session::~Session() = default;

const std::vector<ProgramTensor>& Session::inputs() const { return state_->inputs; }
const std::vector<ProgramTensor>& Session::outputs() const { return state_->outputs; }
const Program& Session::program() const { return state_->program; }
const Timing& Session::timing() const { return state_->timing; }

Execution Session::run(std::span<const Value> values, const ShareDone& progress) const {
  check_input_count(inputs(), values.size());
  std::vector<Value> sample;
  sample.reserve(values.size());
  for (size_t i = 0; i < values.size(); ++i) {
    sample.push_back(as_sample(inputs()[i], fmt::format("value {}", i), values[i]));
  }
  if (state_->own_device) return state_->run_on_device(sample, progress);
  if (state_->engine == Engine::kReference) return state_->run_on_reference(sample, progress);
  return state_->engine == Engine::kIsa ? state_->run_on_isa(sample, progress)
                                        : state_->run_on_rtl(sample, progress);
}

Execution Session::run_batch(std::span<const Feed> feeds, const ShareDone& progress) const {
  check_input_count(inputs(), feeds.size());
  const auto sample = [&](size_t index) {
    std::vector<Value> values;
    for (const Feed& feed : feeds) values.push_back(feed.at(index));
    return values;
  };
  const std::optional<size_t> samples = count_samples(feeds);
  if (!samples) return run(sample(0), progress);

  std::vector<std::vector<uint8_t>> stacks;
  for (const ProgramTensor& output : outputs()) stacks.emplace_back(*samples * output.byte_size());
  Execution first;
  BatchProgress batch(progress, *samples);
  const auto run_sample = [&](size_t index) {
    Execution execution = run(sample(index), [&](double share) { batch.update(index, share); });
    for (size_t k = 0; k < stacks.size(); ++k) {
      const Bytes& bytes = execution.outputs[k].bytes;
      std::copy(bytes.begin(), bytes.end(), stacks[k].data() + index * bytes.size());
    }
    if (index == 0) first = std::move(execution);
    batch.update(index, 1);
  };
  const bool writes_waves = state_->options.rtl && !state_->options.rtl->trace.empty();
  for_each_in_parallel(*samples, run_sample,
                       writes_waves || state_->own_device ? 1 : available_cores());

  first.outputs.clear();
  for (size_t k = 0; k < stacks.size(); ++k) {
    const ProgramTensor& output = outputs()[k];
    first.outputs.push_back(
        {output.type, stacked(output.shape, *samples), Bytes(std::move(stacks[k]))});
  }
  return first;
}

std::string_view name_of(Engine engine) { return kEngineNames.at(static_cast<size_t>(engine)); }

Engine engine_named(std::string_view name) {
  const auto* found = std::find(kEngineNames.begin(), kEngineNames.end(), name);
  if (found == kEngineNames.end()) {
    fail("usage", "no engine is named '{}'; there are {}", name, fmt::join(kEngineNames, ", "));
  }
  return static_cast<Engine>(found - kEngineNames.begin());
}

ProbedTensor as_probed(const Value& value) {
  return {value.type,
          value.shape,
          {value.bytes.begin(), value.bytes.end()},
          std::vector<uint8_t>(value.bytes.size(), 1)};
}

}  // namespace systolix
