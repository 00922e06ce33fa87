// The source side of a compute instruction: addresses, the window and interpolation's fractions.
#pragma once

#include "core/isa/isa.h"
#include "sim/isa/scratchpad.h"

namespace systolix::isa_model {

// One walk over an instruction's pixels.
struct Pass {
  int group = 0;
  int tap_y = 0;
  int tap_x = 0;
};

// Fills `steps` with whole lines of the pass, from `first_y` on.
void read_lines(const isa::Compute& op, Pass pass, int first_y, Scratchpad& scratchpad,
                Operands steps);

// wy * wx of an `interpolate` step.
int32_t interpolation_weight(const isa::Compute& op, Pass pass, int y, int x);

}  // namespace systolix::isa_model
