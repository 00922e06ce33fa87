// Transcendental functions in the fixed-point forms that TFLite's results depend on. Qm has m
// integer bits and 31 - m fraction bits.
#pragma once

#include <cstdint>

#include "core/ir/quantized.h"

namespace systolix {

// The functions' coefficients. The compiler needs them too, to spell the same steps for the lanes.
namespace coefficients {
constexpr int32_t kSqrtHalf = 1518500250;  // Q0
constexpr int32_t kLog2 = 1488522236;      // Q0

// A reciprocal's first guess, in Q2, and the Newton steps from there.
constexpr int32_t k48Over17 = 1515870810;
constexpr int32_t k32Over17 = 1010580540;
constexpr int kReciprocalSteps = 3;
constexpr int kInverseSqrtSteps = 5;

// A logarithm near 2^(-1/4), as a ratio of two polynomials in Q0.
constexpr int32_t kLogCentre = 1805811301;
constexpr int32_t kLogCubic = 117049297;
constexpr int32_t kLogSquare = 127690142;
constexpr int32_t kLogConstant = 1057819769;
constexpr int32_t kLogLinear = 638450708;
}  // namespace coefficients

// e^x in Q0, for x <= 0 in Q5.
int32_t fixed_exp(int32_t x);

// ln x in Q5, for x >= 1 in Q12.
int32_t fixed_log(int32_t x);

// 1 / x, for an integer x > 0.
Multiplier fixed_reciprocal(int64_t x);

// 1 / sqrt(x), for an integer x. Anything below 1 counts as 1.
Multiplier fixed_inverse_sqrt(int32_t x);

}  // namespace systolix
