#include "sim/session/session.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <mutex>

#include "core/support/error.h"
#include "core/support/parallel.h"
#include "sim/session/engines.h"

namespace systolix {
namespace {

constexpr std::array<std::string_view, 4> kEngineNames{"reference", "isa", "rtl", "systemc"};

Shape stacked(Shape shape, size_t samples) {
  if (!shape.empty() && shape[0] == 1) shape.erase(shape.begin());
  shape.insert(shape.begin(), static_cast<int32_t>(samples));
  return shape;
}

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
  static std::unique_ptr<State> of(Program program) {
    auto state = std::make_unique<State>(State{program.inputs, program.outputs});
    Timing timing = estimate(program);
    state->timed = {std::move(program), std::move(timing)};
    return state;
  }

  const TimedProgram& compiled() const {
    if (!timed) fail("usage", "a session on the reference has no program");
    return *timed;
  }

  std::vector<ProgramTensor> inputs;
  std::vector<ProgramTensor> outputs;
  std::optional<TimedProgram> timed = {};
  std::unique_ptr<Runner> runner = {};
  bool keeps_tensors = false;
};

Session::Session(Graph graph, const SessionOptions& options)
    : state_(std::make_unique<State>(
          State{tensors_at(graph, graph.inputs), tensors_at(graph, graph.outputs)})) {
  state_->runner = make_reference_runner(std::move(graph));
  state_->keeps_tensors = options.keeps_tensors;
}

Session::Session(Program program, Engine engine, const SessionOptions& options)
    : state_(State::of(std::move(program))) {
  state_->runner = make_runner(state_->compiled(), engine, options);
  state_->keeps_tensors = options.keeps_tensors;
}

Session::Session(Program program, std::unique_ptr<Device> device, const Regions& regions)
    : state_(State::of(std::move(program))) {
  state_->runner = make_runner(state_->compiled(), std::move(device), regions);
}

Session::Session(Session&&) noexcept = default;
Session& Session::operator=(Session&&) noexcept = default;
Session::~Session() = default;

const std::vector<ProgramTensor>& Session::inputs() const { return state_->inputs; }
const std::vector<ProgramTensor>& Session::outputs() const { return state_->outputs; }
const Program& Session::program() const { return state_->compiled().program; }
const Timing& Session::timing() const { return state_->compiled().timing; }

Execution Session::run(std::span<const Value> values, const ShareDone& progress) const {
  if (!state_->keeps_tensors) return state_->runner->run(values, nullptr, progress);
  TensorCollector collector;
  Execution execution = watch(values, collector, progress);
  execution.tensors = std::move(collector.tensors);
  return execution;
}

Execution Session::watch(std::span<const Value> values, TensorWatcher& watcher,
                         const ShareDone& progress) const {
  return state_->runner->run(values, &watcher, progress);
}

Execution Session::run_batch(std::span<const Feed> feeds, const ShareDone& progress) const {
  check_input_count(inputs(), feeds.size());
  const std::optional<size_t> samples = count_samples(feeds);
  if (!samples) return run(sample_of(feeds, 0), progress);

  std::vector<std::vector<uint8_t>> stacks;
  for (const ProgramTensor& output : outputs()) stacks.emplace_back(*samples * output.byte_size());
  Execution first;
  BatchProgress batch(progress, *samples);
  const auto run_sample = [&](size_t index) {
    const ShareDone report = [&](double share) { batch.update(index, share); };
    const std::vector<Value> sample = sample_of(feeds, index);
    // Only the first sample's tensors can be wanted.
    Execution execution =
        index == 0 ? run(sample, report) : state_->runner->run(sample, nullptr, report);
    for (size_t k = 0; k < stacks.size(); ++k) {
      const Bytes& bytes = execution.outputs[k].bytes;
      std::copy(bytes.begin(), bytes.end(), stacks[k].data() + index * bytes.size());
    }
    if (index == 0) first = std::move(execution);
    batch.update(index, 1);
  };
  for_each_in_parallel(*samples, run_sample,
                       state_->runner->runs_in_parallel() ? available_cores() : 1);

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

}  // namespace systolix
