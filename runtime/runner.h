// Runs a whole program: its segments on a device, and its host steps here.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "core/program.h"
#include "runtime/device.h"

namespace systolix {

struct RunResult {
  std::vector<Value> outputs;
  Counters counters;  // summed over the segments
  // By index in the model: its inputs and outputs, and what host steps read and wrote.
  std::map<TensorId, Value> tensors;
};

// The program must have passed check_program. Inputs of the wrong number, type or shape are refused
// with the code "bad-input". `progress` counts cycles from the start of the first segment.
RunResult run_program(const Program& program, Device& device, std::span<const Value> inputs,
                      const Progress& progress = {});

// What run_program checks first, for callers who would know before they make a device.
void check_inputs(const Program& program, std::span<const Value> inputs);

}  // namespace systolix
