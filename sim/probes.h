// Puts the model's tensors together from the pieces that pass through the scratchpad.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "core/program.h"

namespace systolix {

// A tensor of which some bytes may never have been on chip, because nothing needed them.
struct ProbedTensor {
  DataType type = DataType::kInt8;
  Shape shape;
  std::vector<uint8_t> bytes;
  std::vector<uint8_t> is_known;  // 1 or 0 for each byte

  bool is_whole() const;
};

// By index in the model.
using ProbedTensors = std::map<TensorId, ProbedTensor>;

// The probe must have passed check_program.
void collect(const Probe& probe, std::span<const uint8_t> scratchpad, ProbedTensors& tensors);

}  // namespace systolix
