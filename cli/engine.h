// Runs a model or a program on an engine that is chosen by name.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/program.h"
#include "sim/recorded_device.h"
#include "sim/timing.h"

namespace systolix::cli {

struct Execution {
  std::vector<Value> outputs;
  ProbedTensors tensors;  // of the model, as far as the engine has them; only if asked for
  int64_t cycles = 0;
  Counters counters;  // only the RTL has these two
  Recording recording;
};

enum class Keep : uint8_t { kOutputs, kTensors };

Execution execute_reference(const Graph& graph, const std::vector<Value>& inputs, Keep keep);

// `engine` is "isa", "rtl" or "systemc". The first keeps no time, and gives `timing`'s cycles.
Execution execute(const std::string& engine, const Program& program, const Timing& timing,
                  const std::vector<Value>& inputs, Keep keep,
                  const RtlOptions& rtl = RtlOptions::from_environment(),
                  const WaveWindow& waves = {});

ProbedTensor as_probed(const Value& value);

}  // namespace systolix::cli
