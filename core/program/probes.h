// Puts the model's tensors together from the pieces that pass through the scratchpad.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "core/program/program.h"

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

// Calls visit(offset in the tensor, address in the scratchpad) for each byte of a probe.
template <typename Visit>
void for_each_byte(const Probe& probe, const Visit& visit) {
  const auto walk = [&](const auto& self, size_t depth, int64_t offset, int64_t address) -> void {
    const Probe::Loop loop = probe.loops.empty() ? Probe::Loop{} : probe.loops[depth];
    const bool is_innermost = depth + 1 >= probe.loops.size();
    for (int i = 0; i < loop.count; ++i) {
      is_innermost ? visit(offset, address) : self(self, depth + 1, offset, address);
      offset += loop.tensor_stride;
      address += loop.scratchpad_stride;
    }
  };
  walk(walk, 0, probe.offset, probe.address);
}

// Returns the tensor that the piece went into. The probe must have passed check_program.
const ProbedTensor& collect(const Probe& probe, std::span<const uint8_t> scratchpad,
                            ProbedTensors& tensors);

}  // namespace systolix
