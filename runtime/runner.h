// Runs a whole program: its segments on a device, and its host steps here.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "core/program/program.h"
#include "runtime/device.h"

namespace systolix {

struct RunResult {
  std::vector<Value> outputs;
  Counters counters;  // summed over the segments
  // By index in the model: its inputs and outputs, and what host steps read and wrote.
  std::map<TensorId, Value> tensors;
};

// A program's regions on the heap, with the constants in place.
class ExternalMemory {
 public:
  explicit ExternalMemory(const Program& program);

  Regions regions() { return {bytes_[0], bytes_[1], bytes_[2], bytes_[3]}; }

 private:
  std::array<std::vector<uint8_t>, std::tuple_size_v<Regions>> bytes_;
};

// The program must have passed check_program, and the regions have its sizes and constants. Inputs
// go through as_sample of runtime/ports.h. `progress` counts cycles from the start of the first
// segment.
RunResult run_program(const Program& program, Device& device, const Regions& regions,
                      std::span<const Value> inputs, const Progress& progress = {});

// In memory of its own.
RunResult run_program(const Program& program, Device& device, std::span<const Value> inputs,
                      const Progress& progress = {});

}  // namespace systolix
