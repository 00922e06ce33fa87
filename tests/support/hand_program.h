// Programs of one segment, written instruction by instruction.
#pragma once

#include <cstdint>
#include <vector>

#include "core/program/program.h"
#include "runtime/runner.h"

namespace systolix {

struct HandProgram {
  Target target;
  std::vector<uint8_t> input;  // the whole inputs region
  int output_bytes = 0;
  Streams streams;               // without fetches, one is added for all the weights
  std::vector<uint8_t> weights;  // at the start of the constants

  // These append to the weights. Lanes beyond those given are zero.
  void add_row(const std::vector<int>& lanes);
  void add_biases(const std::vector<int32_t>& biases);
  void add_scales(const std::vector<int32_t>& multipliers, const std::vector<int>& shifts);
  void add_table(const LookupTable& table);
  void end_pass();

  // Loads the input to address 0, runs `computes` one after another, and stores `bytes` bytes from
  // `address` as the output.
  void load_compute_store(std::vector<isa::Compute> computes, int address, int bytes);

  // Its one input and one output are uint8 vectors.
  Program build() const;
  RunResult run(Device& device) const;
};

}  // namespace systolix
