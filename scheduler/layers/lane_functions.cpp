// The lanes cannot subtract one register from another, but they can add a product with a negated
// factor. To equal the negated product, its ties must go down. That is why some factors are kept
// negated here, and why their products have ties outwards.
#include "scheduler/layers/lane_functions.h"

#include "kernels/fixed_point.h"

namespace systolix {
namespace {

using namespace coefficients;

// -x * 2^(31 - length). With the bit length of x, its top bit lands just below the sign.
Formula negated_at_top(Register x, Register length) {
  return value_of(x).times(INT32_MIN).shifted_right(length);
}

// 1 / 2h in Q0, for 1/2 <= h < 1, by Newton's steps in Q2.
void emit_half_reciprocal(LaneCode& code, Register negated_h, Register estimate, Register error) {
  constexpr int32_t kOne = 1 << 29;
  code.set(estimate, constant(k48Over17));
  code.add(estimate, value_of(negated_h).times_fraction(k32Over17));
  for (int step = 0; step < kReciprocalSteps; ++step) {
    code.set(error, value_of(negated_h).times(estimate).with_ties_outwards());
    code.set(error, value_of(error).plus(kOne).times(estimate));
    code.add(estimate, value_of(error).times(4));
  }
  code.set(estimate, value_of(estimate).times(2));
}

// Replaces r by ln(r * 2^(1/4)) in Q6.
void emit_log_near_one(LaneCode& code, Register r, const std::array<Register, 4>& spares) {
  const auto [q, q_squared, midpoint, term] = spares;
  code.set(q, value_of(r).plus(-kLogCentre).times(2));
  code.set(midpoint, constant(kLogCentre));
  code.add(midpoint, value_of(r).plus(-kLogCentre).times(1, 1));
  code.set(q_squared, value_of(q).times(q));

  const Register numerator = r;
  code.set(numerator, value_of(r).times(q));
  code.set(term, value_of(q).times(q_squared));
  code.add(numerator, value_of(term).times_fraction(kLogCubic));

  // The denominator, less one.
  code.set(term, value_of(q_squared).times_fraction(kLogSquare));
  code.add(term, value_of(q).plus(kLogConstant));
  code.set(term, value_of(term).times(midpoint));
  code.add(term, value_of(q).times_fraction(kLogLinear));

  const Register negated_half = q, reciprocal = midpoint;
  code.set(negated_half, value_of(term).times(-1, 1));
  code.add(negated_half, constant(-(1 << 30)));
  emit_half_reciprocal(code, negated_half, reciprocal, term);
  code.set(numerator, value_of(numerator).times(1, 6).with_ties_outwards());
  code.set(r, value_of(numerator).times(reciprocal));
}

}  // namespace

void emit_reciprocal(LaneCode& code, Register x, Register mantissa, Register length,
                     Register spare) {
  code.set(length, bit_length_of(x));
  code.set(x, negated_at_top(x, length));
  emit_half_reciprocal(code, x, mantissa, spare);
}

// x is r * 2^exponent in two ways, half an octave apart. The smaller r and the larger exponent
// count.
void emit_negated_log(LaneCode& code, Register x, const std::array<Register, 5>& spares) {
  const auto [quarters, length, negated_r, term, spare] = spares;
  code.set(length, bit_length_of(x));
  code.set(negated_r, negated_at_top(x, length));
  code.set(negated_r, value_of(negated_r).times_fraction(kSqrtHalf).with_ties_outwards());
  code.set(negated_r, value_of(negated_r).times(2));
  code.set(quarters, value_of(length).times(4));

  code.set(length, value_of(x).times_fraction(kSqrtHalf));
  code.set(length, bit_length_of(length));
  code.raise(negated_r, negated_at_top(x, length));
  code.set(term, value_of(length).times(4));
  code.raise(quarters, value_of(term).plus(2));

  code.set(x, value_of(negated_r).times(-1));
  emit_log_near_one(code, x, {length, negated_r, term, spare});
  constexpr int32_t kQuartersOfOne = 79;  // what `quarters` would be for an exponent of 0
  code.add(x, value_of(quarters).plus(-kQuartersOfOne).times(kLog2, 8));
  code.set(x, value_of(x).times(-2));
}

// x comes into [2^27, 2^29) by a power of four. Newton's steps then work in Q3.
void emit_inverse_sqrt(LaneCode& code, Register x, Register mantissa, Register shift,
                       Register spare) {
  constexpr int32_t kOne = 1 << 28;
  const Register pairs = shift;  // of zeros above x, but for its sign
  code.set(pairs, bit_length_of(x).plus(-30).times(-1, 1));
  code.set(spare, value_of(pairs).plus(-17).times(-2));
  code.set(x, value_of(x).times(1 << 30).shifted_right(spare).with_ties_outwards());
  const Register negated_half = x, estimate = mantissa;
  code.set(negated_half, value_of(x).times(-1));
  code.set(estimate, constant(kOne));
  for (int step = 0; step < kInverseSqrtSteps; ++step) {
    code.set(spare, value_of(estimate).times(estimate));
    code.set(spare, value_of(spare).times(estimate));
    code.set(spare, value_of(spare).times(64));
    code.set(spare, value_of(negated_half).times(spare).with_ties_outwards());
    code.add(spare, value_of(estimate).times_fraction(kOne + kOne / 2));
    code.set(estimate, value_of(spare).times(8));
  }
  code.set(mantissa, value_of(estimate).times_fraction(kSqrtHalf));
  code.set(shift, value_of(pairs).plus(-36).times(-1));
}

}  // namespace systolix
