// Transcendental functions in the fixed-point forms that TFLite's results depend on. Qm has m
// integer bits and 31 - m fraction bits.
#pragma once

#include <cstdint>

#include "core/ir/quantized.h"

namespace systolix {

// e^x in Q0, for x <= 0 in Q5.
int32_t fixed_exp(int32_t x);

// ln x in Q5, for x >= 1 in Q12.
int32_t fixed_log(int32_t x);

// 1 / x, for an integer x > 0.
Multiplier fixed_reciprocal(int64_t x);

// 1 / sqrt(x), for an integer x. Anything below 1 counts as 1.
Multiplier fixed_inverse_sqrt(int32_t x);

}  // namespace systolix
