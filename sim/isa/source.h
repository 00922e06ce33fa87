// The source side of a compute instruction: addresses, the window and interpolation's fractions.
#pragma once

#include "core/isa/isa.h"
#include "sim/isa/scratchpad.h"

namespace systolix::isa_model {

// One pass over an instruction's pixels.
struct Tile {
  int group = 0;
  int tap_y = 0;
  int tap_x = 0;
};

// Fills `steps` with whole lines of the tile, from `first_y` on.
void read_lines(const isa::Compute& op, Tile tile, int first_y, Scratchpad& scratchpad,
                Operands steps);

// wy * wx of an `interpolate` step.
int32_t interpolation_weight(const isa::Compute& op, Tile tile, int y, int x);

}  // namespace systolix::isa_model
