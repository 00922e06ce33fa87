// The source side of a compute instruction: addresses, the window and interpolation's fractions.
#pragma once

#include <span>

#include "core/isa.h"
#include "sim/isa/lanes.h"

namespace systolix::isa_model {

// One pass over an instruction's pixels.
struct Tile {
  int group = 0;
  int tap_y = 0;
  int tap_x = 0;
};

// Reads the first `lanes` lanes of each step in line `y` of the tile.
void read_line(const isa::Compute& op, Tile tile, int y, int lanes,
               std::span<const uint8_t> scratchpad, std::span<Operand> line);

// wy * wx of an `interpolate` step.
int32_t interpolation_weight(const isa::Compute& op, Tile tile, int y, int x);

}  // namespace systolix::isa_model
