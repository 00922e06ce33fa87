// The functions of kernels/fixed_point.h as code for the lane registers, with the same result for
// every input. Each may overwrite its argument, and the spare registers that it is given.
#pragma once

#include <array>

#include "scheduler/layers/lane_code.h"

namespace systolix {

// For x > 0: 1 / x = mantissa / 2^(30 + length), where `length` is the bit length of x.
void emit_reciprocal(LaneCode& code, Register x, Register mantissa, Register length,
                     Register spare);

// For x >= 2^19, which is 1 in Q12: replaces x by -ln x, in Q5.
void emit_negated_log(LaneCode& code, Register x, const std::array<Register, 5>& spares);

// For x > 0: 1 / sqrt(x) = mantissa / 2^(7 + shift).
void emit_inverse_sqrt(LaneCode& code, Register x, Register mantissa, Register shift,
                       Register spare);

}  // namespace systolix
