#include "kernels/fixed_point.h"

#include <array>
#include <bit>
#include <limits>

namespace systolix {
namespace {

using namespace coefficients;

constexpr Range kInt32{std::numeric_limits<int32_t>::min(), std::numeric_limits<int32_t>::max()};

constexpr int32_t mul(int32_t a, int32_t b) { return high_product(a, b); }
constexpr int32_t shift_left(int32_t x, int bits) { return kInt32.clamp(int64_t{x} << bits); }
constexpr int32_t shift_right(int32_t x, int bits) {
  return static_cast<int32_t>(rounding_shift(x, bits));
}
int leading_zeros(int32_t x) { return std::countl_zero(static_cast<uint32_t>(x)); }

// 1 / 2h in Q0, for 1/2 <= h < 1 in Q0: three Newton steps in Q2.
int32_t half_reciprocal(int32_t h) {
  constexpr int32_t kOne = 1 << 29;
  int32_t estimate = k48Over17 + mul(h, -k32Over17);
  for (int step = 0; step < kReciprocalSteps; ++step) {
    estimate += shift_left(mul(estimate, kOne - mul(h, estimate)), 2);
  }
  return shift_left(estimate, 1);
}

// ln(r * 2^(1/4)) in Q6, for r near 2^(-1/4) in Q0, as a ratio of two polynomials.
int32_t log_near_one(int32_t r) {
  const auto midpoint = static_cast<int32_t>(rounding_shift(int64_t{r} + kLogCentre, 1));
  const int32_t q = 2 * (r - kLogCentre);
  const int32_t q2 = mul(q, q);
  const int32_t numerator = mul(q, r) + mul(mul(q, q2), kLogCubic);
  const int32_t denominator_less_one =
      mul(midpoint, kLogConstant + q + mul(kLogSquare, q2)) + mul(kLogLinear, q);
  return mul(shift_right(numerator, 6), half_reciprocal((denominator_less_one >> 1) + (1 << 30)));
}

}  // namespace

int32_t fixed_exp(int32_t x) {
  if (x == 0) return kInt32.max;

  // A Taylor series about -1/8 serves the part of x in [-1/4, 0).
  constexpr int32_t kQuarter = 1 << 24;
  constexpr int32_t kExpOfMinusEighth = 1895147668;
  constexpr int32_t kThird = 715827883;
  const int32_t fraction = (x & (kQuarter - 1)) - kQuarter;
  const int32_t t = 32 * fraction + (1 << 28);
  const int32_t t2 = mul(t, t);
  const int32_t higher_terms = mul(shift_right(mul(t2, t2), 2) + mul(t2, t), kThird) + t2;
  int32_t result = kExpOfMinusEighth + mul(kExpOfMinusEighth, t + shift_right(higher_terms, 1));

  // Each bit of the rest brings a factor: e^(-1/4), e^(-1/2), ... e^-16.
  constexpr std::array kFactors{1672461947, 1302514674, 790015084, 290630308,
                                39332535,   720401,     242};
  const int32_t quarters = (fraction - x) / kQuarter;
  for (size_t bit = 0; bit < kFactors.size(); ++bit) {
    if ((quarters >> bit & 1) != 0) result = mul(result, kFactors[bit]);
  }
  return result;
}

int32_t fixed_log(int32_t x) {
  // Write x as r * 2^exponent in two ways, half an octave apart, and keep the smaller r.
  const int whole_zeros = leading_zeros(x);
  const int half_zeros = leading_zeros(mul(x, kSqrtHalf)) - 1;
  const int32_t r = std::min(shift_left(mul(shift_left(x, whole_zeros - 1), kSqrtHalf), 1),
                             shift_left(x, half_zeros));
  const int32_t exponent_in_quarters =
      std::max(4 * (12 - whole_zeros) + 1, 4 * (12 - half_zeros) - 1);

  return shift_left(mul(exponent_in_quarters * (1 << 23), kLog2) + log_near_one(r), 1);
}

Multiplier fixed_reciprocal(int64_t x) {
  const auto bits = static_cast<uint64_t>(x);
  const int zeros = std::countl_zero(bits);
  return {half_reciprocal(static_cast<int32_t>(bits << zeros >> 33)), zeros - 63};
}

Multiplier fixed_inverse_sqrt(int32_t x) {
  if (x <= 1) return {kInt32.max, 0};

  // Bring x into [2^27, 2^29) by a power of four, then take five Newton steps in Q3.
  const int pairs = (leading_zeros(x) - 1) / 2 - 1;
  const int32_t scaled = pairs < 0 ? x / 4 : x << (2 * pairs);
  const int32_t half = shift_right(scaled >> 1, 1);
  constexpr int32_t kOne = 1 << 28;
  int32_t estimate = kOne;
  for (int step = 0; step < kInverseSqrtSteps; ++step) {
    const int32_t cube = shift_left(mul(mul(estimate, estimate), estimate), 6);
    estimate = shift_left(mul(kOne + kOne / 2, estimate) - mul(half, cube), 3);
  }
  const int shift = pairs - 11;
  return {mul(estimate, kSqrtHalf) << std::max(shift, 0), std::min(shift, 0)};
}

}  // namespace systolix
