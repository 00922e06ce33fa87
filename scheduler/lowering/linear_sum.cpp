// Finding a weighted sum that equals TFLite's ADD, and proving that it does.
//
// Say the inputs' scales are 0.02 and 0.03, and the output's is 0.04. With a and b less their zero
// points, the real result is 0.5 a + 0.75 b steps of the output. TFLite rounds each operand to a
// fine step of its own, adds the two, and rounds again. The lanes can only work out
// round((w0 * a + w1 * b) * m), with whole weights.
//
// 1. The scales' ratio becomes a fraction, here 2/3, by its continued fraction. The weights are a
//    large multiple of 2 and 3, and m makes up the rest.
// 2. Before the last rounding, the two sums then differ by a tiny amount, which has a bound. They
//    can round apart only if they lie within that bound of a tie. For a = 1 and b = 1 the sum is
//    1.25, far from one. For a = 1 and b = 0 it is 0.5, so that pair is worked out both ways.
// 3. If some pair differs, slightly different weights and multipliers are tried. If all fail,
//    lower_binary.cpp uses TFLite's own terms, which takes more steps.
#include "scheduler/lowering/linear_sum.h"

#include <algorithm>
#include <cmath>

#include "core/support/error.h"
#include "scheduler/heuristics.h"
#include "scheduler/lowering/scaling.h"

namespace systolix {
namespace {

constexpr size_t kValues = 256;

double real_of(Multiplier multiplier) {
  return std::ldexp(multiplier.mantissa, multiplier.shift - 31);
}

struct Fraction {
  int64_t numerator = 0;
  int64_t denominator = 1;
};

// The last convergent of the continued fraction of 0 <= real <= 1 whose denominator is in range.
Fraction approximate(double real, int64_t largest_denominator) {
  Fraction before{1, 0}, best{0, 1};
  for (double rest = real; rest * static_cast<double>(largest_denominator) >= 1;) {
    const auto term = static_cast<int64_t>(1 / rest);
    const Fraction next{term * best.numerator + before.numerator,
                        term * best.denominator + before.denominator};
    if (next.denominator > largest_denominator) break;
    before = std::exchange(best, next);
    rest = 1 / rest - static_cast<double>(term);
  }
  return best;
}

// Step 2. Only the fraction of a sum decides whether it is near a tie. The right inputs are sorted
// by their fractions, so for each left input a binary search finds the few that need a look.
class Prover {
 public:
  Prover(const BinaryParams& params, DataType type) : params_(params) {
    const double step = real_of(params.output_multiplier);
    for (const size_t side : {0, 1}) {
      const BinaryParams::Operand& operand = side == 0 ? params.left : params.right;
      const int32_t sign = side == 1 && params.kind == OpKind::kSub ? -1 : 1;
      int32_t centered = range_of(type).min - operand.zero_point;
      for (Input& input : inputs_[side]) {
        const int32_t scaled = sign * operand.scaled(centered);
        input = {centered++, scaled, fraction_of(step * scaled)};
      }
    }
    std::ranges::sort(inputs_[1], {}, &Input::fraction);
  }

  bool agrees(const std::array<int32_t, 2>& weights, Multiplier multiplier) const {
    const auto result = [&](int32_t sum, Multiplier scale) {
      return params_.range.clamp(scale_double_rounding(sum, scale) + params_.output_zero_point);
    };
    const double doubt = largest_difference(weights, multiplier);
    const uint32_t width = doubt < 0.25 ? fraction_of(2 * doubt) : UINT32_MAX;
    const auto& rights = inputs_[1];
    for (const Input& a : inputs_[0]) {
      // The right inputs that bring the sum near a tie have fractions from this one on.
      const uint32_t first = fraction_of(0.5 - doubt) - a.fraction;
      const size_t start =
          std::ranges::lower_bound(rights, first, {}, &Input::fraction) - rights.begin();
      for (size_t i = start; i < start + kValues; ++i) {
        const Input& b = rights[i % kValues];
        if (b.fraction - first > width) break;
        if (result(weights[0] * a.centered + weights[1] * b.centered, multiplier) !=
            result(a.scaled + b.scaled, params_.output_multiplier)) {
          return false;
        }
      }
    }
    return true;
  }

 private:
  struct Input {
    int32_t centered = 0;
    int32_t scaled = 0;     // TFLite's term
    uint32_t fraction = 0;  // of that, in steps
  };

  // In 32 bits, so that sums wrap.
  static uint32_t fraction_of(double real) {
    return static_cast<uint32_t>(static_cast<int64_t>(real * 0x1p32));
  }

  // A bound on how far the two sums lie apart when they are rounded for the second time.
  double largest_difference(const std::array<int32_t, 2>& weights, Multiplier multiplier) const {
    constexpr double kOwnError = 0x1p-24;  // of the doubles and fractions here
    const double ours = real_of(multiplier), theirs = real_of(params_.output_multiplier);
    double total = kOwnError + std::ldexp(1, multiplier.shift) +
                   std::ldexp(1, params_.output_multiplier.shift);
    for (const size_t side : {0, 1}) {
      double largest = 0;
      for (const Input& input : inputs_[side]) {
        largest = std::max(largest,
                           std::abs(ours * weights[side] * input.centered - theirs * input.scaled));
      }
      total += largest;
    }
    return total;
  }

  const BinaryParams& params_;
  std::array<std::array<Input, kValues>, 2> inputs_;  // left and right, for each value
};

}  // namespace

std::optional<LinearSum> find_linear_sum(const BinaryParams& params, DataType type) {
  SYSTOLIX_CHECK(params.kind == OpKind::kAdd || params.kind == OpKind::kSub);
  // Far from TFLite's usual 2^-19, the proof's numbers could overflow.
  const double output = real_of(params.output_multiplier);
  if (output < 1e-9 || output > 0.25) return std::nullopt;

  const std::array<double, 2> reals{
      std::ldexp(real_of(params.left.multiplier), params.left.left_shift),
      std::ldexp(real_of(params.right.multiplier), params.right.left_shift)};
  const size_t larger = reals[0] >= reals[1] ? 0 : 1;
  const Prover prover(params, type);

  const Fraction ratio = approximate(reals[1 - larger] / reals[larger], isa::Compute::kMaxScalar);

  // Step 3. Each size of the weights, and each nudge of the multiplier, moves the sums a little.
  for (const int64_t size : {std::llround(reals[larger]), 1LL * isa::Compute::kMaxScalar}) {
    const int64_t times = std::max<int64_t>(size / ratio.denominator, 1);
    std::array<int32_t, 2> weights{};
    weights[larger] = static_cast<int32_t>(ratio.denominator * times);
    weights[1 - larger] = static_cast<int32_t>(ratio.numerator * times);
    const double real = output * reals[larger] / weights[larger];
    if (params.kind == OpKind::kSub) weights[1] = -weights[1];
    for (const int nudge : heuristics::kMultiplierNudges) {
      const Multiplier multiplier =
          quantize_multiplier(real * (1 + nudge * heuristics::kNudgeUnit));
      if (multiplier.mantissa != 0 && prover.agrees(weights, multiplier)) {
        return LinearSum{weights, scaling_of(multiplier)};
      }
    }
  }
  return std::nullopt;
}

}  // namespace systolix
