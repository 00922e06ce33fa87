// What a compute instruction does with the lane registers, and how long others must wait for it.
#pragma once

#include <bit>
#include <cstdint>

#include "core/isa/footprint.h"

namespace systolix {

constexpr bool needs_wide_lanes(const isa::Compute& compute) {
  return compute.op > isa::ComputeOp::kMinimum || compute.own_tile || compute.uses_registers;
}

constexpr bool writes_scratchpad(const isa::Compute& compute) {
  return compute.finish && compute.total == isa::Total::kNone;
}

// How far the register of a line lies from the one that the instruction names.
constexpr int64_t register_offset(isa::RegisterMap map, int64_t line, int64_t columns) {
  if (map == isa::RegisterMap::kPass) return 0;
  return map == isa::RegisterMap::kSpread ? line / columns : line;
}

// The registers that all the lines of a pass mean by the number `first`.
inline Interval register_run(const isa::Compute& compute, int64_t first, const Hardware& hardware) {
  return {first,
          first + register_offset(compute.register_map, compute.count_y - 1, hardware.columns) + 1};
}

// Such a total writes a register in every step, so the next pass can follow it step for step.
constexpr bool totals_every_step(isa::RegisterMap map, int64_t count_x) {
  return map == isa::RegisterMap::kLanes && count_x == 1;
}

// From the start of a pass with a total until another pass may use the registers.
inline int64_t register_wait(isa::RegisterMap map, int64_t count_y, int64_t count_x,
                             const Hardware& hardware) {
  if (totals_every_step(map, count_x)) return isa::kRegisterLatency;
  // A level for each halving of the lanes, and one that saturates.
  const auto tree = static_cast<int>(std::bit_width(static_cast<unsigned>(hardware.columns)));
  return count_y * count_x - 1 + isa::kRegisterLatency +
         (map == isa::RegisterMap::kSpread ? tree : 0);
}

}  // namespace systolix
