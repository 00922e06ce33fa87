// A model or a program, made ready to run on one engine as often as needed.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "core/program/program.h"
#include "runtime/feeds.h"
#include "sim/rtl/recorded_device.h"
#include "sim/timing/timing.h"

namespace systolix {

enum class Engine : uint8_t { kReference, kIsa, kRtl, kSystemc };

std::string_view name_of(Engine engine);
Engine engine_named(std::string_view name);  // code: "usage"

struct SessionOptions {
  bool keeps_tensors = false;
  std::optional<RtlOptions> rtl = {};  // by default, from the environment
  WaveWindow waves = {};
};

struct Execution {
  std::vector<Value> outputs;
  ProbedTensors tensors;  // of the model, as far as the engine has them; only if they are kept
  int64_t cycles = 0;     // the estimate's on `isa`, which keeps no time, and 0 on the reference
  Counters counters;      // only the RTL has these two
  Recording recording;
};

// Told now and then what share of the work is done, from 0 to 1. It may throw, to end the work.
using ShareDone = std::function<void(double share)>;

// Several threads may use one session at a time.
class Session {
 public:
  // On the reference.
  explicit Session(Graph graph, const SessionOptions& options = {});
  explicit Session(Program program, Engine engine = Engine::kIsa,
                   const SessionOptions& options = {});
  // On the caller's device, such as a board, in regions that hold the program's constants.
  Session(Program program, std::unique_ptr<Device> device, const Regions& regions);
  Session(Session&&) noexcept;
  Session& operator=(Session&&) noexcept;
  ~Session();

  const std::vector<ProgramTensor>& inputs() const;
  const std::vector<ProgramTensor>& outputs() const;

  // On the reference, either is an error.
  const Program& program() const;
  const Timing& timing() const;

  // One value for each input, as as_sample takes it.
  Execution run(std::span<const Value> values, const ShareDone& progress = {}) const;

  // The same, but it keeps no tensors: the watcher sees each as the engine makes it.
  Execution watch(std::span<const Value> values, TensorWatcher& watcher,
                  const ShareDone& progress = {}) const;

  // Runs every sample, on all cores. If there is a stack or a list of them, each output has an axis
  // for them, in place of a batch of 1 or else before its own. All else is the first sample's.
  Execution run_batch(std::span<const Feed> feeds, const ShareDone& progress = {}) const;

 private:
  struct State;

  std::unique_ptr<State> state_;
};

}  // namespace systolix
