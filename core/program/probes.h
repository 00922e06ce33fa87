// The model's tensors as a run shows them: whole in external memory, and in pieces on chip.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "core/program/program.h"

namespace systolix {

// A part of a tensor, at the moment when its probe is taken. The probe has passed check_program.
struct Piece {
  const Probe& probe;
  std::span<const uint8_t> scratchpad;
  std::span<const int64_t> write_cycles = {};  // of each byte there, if the engine keeps time
};

// Is shown tensors as an engine makes them, by their indices in the model. One tensor may come both
// ways, and pieces may overlap.
class TensorWatcher {
 public:
  virtual ~TensorWatcher() = default;

  virtual void see_piece(const Piece& piece) = 0;
  virtual void see_whole(TensorId id, const Value& value) = 0;
};

// Calls visit(offset in the tensor, address in the scratchpad, length) for each span of a probe's
// bytes that is contiguous in both. Only the innermost loop can make one longer than a byte.
template <typename Visit>
void for_each_span(const Probe& probe, const Visit& visit) {
  std::span<const Probe::Loop> loops = probe.loops;
  int64_t length = 1;
  if (!loops.empty() && loops.back().tensor_stride == 1 && loops.back().scratchpad_stride == 1) {
    length = loops.back().count;
    loops = loops.first(loops.size() - 1);
  }
  const auto walk = [&](const auto& self, size_t depth, int64_t offset, int64_t address) -> void {
    if (depth == loops.size()) return visit(offset, address, length);
    for (int i = 0; i < loops[depth].count; ++i) {
      self(self, depth + 1, offset, address);
      offset += loops[depth].tensor_stride;
      address += loops[depth].scratchpad_stride;
    }
  };
  walk(walk, 0, probe.offset, probe.address);
}

// A tensor of which some bytes may never have been on chip, because nothing needed them.
struct ProbedTensor {
  DataType type = DataType::kInt8;
  Shape shape;
  std::vector<uint8_t> bytes;
  std::vector<bool> is_known;  // a bit for each byte

  bool is_whole() const;
};

// By index in the model.
using ProbedTensors = std::map<TensorId, ProbedTensor>;

// Puts together all that it is shown. Later bytes replace earlier ones.
struct TensorCollector : TensorWatcher {
  ProbedTensors tensors;

  void see_piece(const Piece& piece) override;
  void see_whole(TensorId id, const Value& value) override;
};

}  // namespace systolix
