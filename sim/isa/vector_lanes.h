#pragma once

#include "sim/isa/lane_registers.h"
#include "sim/isa/source.h"

namespace systolix::isa_model {

// The operations that do not use the array, on whole lines from `first_y` on. `starts` tells that
// the sums have only just been initialized.
void combine(const isa::Compute& op, Pass pass, int first_y, bool starts, Operands steps,
             Sums sums);

// Replaces the sums of one line by entries of the table.
void gather(const Words& origin, Sums table, int lanes, Operands steps, Sums sums);

}  // namespace systolix::isa_model
