#include "scheduler/lowering/linear_sum.h"

#include <algorithm>
#include <cmath>

#include "scheduler/lowering/scaling.h"

namespace systolix {
namespace {

constexpr int kValues = 256;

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

// For each result above the lowest, the least sum that reaches it. Two ways to compute a result
// agree if their sums always lie between the same edges.
std::vector<int64_t> edges_of(Multiplier multiplier, const BinaryParams& params) {
  constexpr int64_t kBeyond = int64_t{1} << 30;
  const double real = real_of(multiplier);
  const auto reaches = [&](int64_t sum, int32_t step) {
    return scale_double_rounding(static_cast<int32_t>(sum), multiplier) >= step;
  };
  std::vector<int64_t> edges{INT64_MIN};
  for (int32_t result = params.range.min + 1; result <= params.range.max; ++result) {
    const int32_t step = result - params.output_zero_point;
    auto sum = static_cast<int64_t>(std::clamp<double>((step - 0.5) / real, -kBeyond, kBeyond));
    while (sum > -kBeyond && reaches(sum - 1, step)) --sum;
    while (sum < kBeyond && !reaches(sum, step)) ++sum;
    edges.push_back(sum);
  }
  edges.push_back(INT64_MAX);
  return edges;
}

class Prover {
 public:
  Prover(const BinaryParams& params, DataType type)
      : params_(params),
        lowest_(range_of(type).min),
        edges_(edges_of(params.output_multiplier, params)) {
    for (int i = 0; i < kValues; ++i) {
      left_[i] = params.left.scaled(lowest_ + i - params.left.zero_point);
      right_[i] = params.right.scaled(lowest_ + i - params.right.zero_point);
      if (params.kind == OpKind::kSub) right_[i] = -right_[i];
    }
  }

  bool agrees(const std::array<int32_t, 2>& weights, Multiplier multiplier) const {
    const std::vector<int64_t> edges = edges_of(multiplier, params_);
    for (int b = 0; b < kValues; ++b) {
      int64_t ours = int64_t{weights[0]} * (lowest_ - params_.left.zero_point) +
                     int64_t{weights[1]} * (lowest_ + b - params_.right.zero_point);
      // Both sums rise with the left operand.
      auto result = static_cast<size_t>(std::ranges::upper_bound(edges, ours) - edges.begin() - 1);
      for (int a = 0; a < kValues; ++a, ours += weights[0]) {
        while (ours >= edges[result + 1]) ++result;
        const int64_t theirs = int64_t{left_[a]} + right_[b];
        if (theirs < edges_[result] || theirs >= edges_[result + 1]) return false;
      }
    }
    return true;
  }

 private:
  const BinaryParams& params_;
  int32_t lowest_;
  std::vector<int64_t> edges_;
  std::array<int32_t, kValues> left_{}, right_{};
};

}  // namespace

std::optional<LinearSum> find_linear_sum(const BinaryParams& params, DataType type) {
  // Far from TFLite's usual 2^-19, the search for edges would be slow or overflow.
  const double output = real_of(params.output_multiplier);
  if (output < 1e-9 || output > 0.25) return std::nullopt;

  const std::array<double, 2> reals{
      std::ldexp(real_of(params.left.multiplier), params.left.left_shift),
      std::ldexp(real_of(params.right.multiplier), params.right.left_shift)};
  const size_t larger = reals[0] >= reals[1] ? 0 : 1;
  const Prover prover(params, type);

  const Fraction ratio = approximate(reals[1 - larger] / reals[larger], isa::Compute::kMaxScalar);

  // The weights' ratio is all but exact, so only a sum within a hair of a tie can differ. Where one
  // does, larger weights or a slightly different multiplier move the ties, and may agree.
  for (const int64_t size : {std::llround(reals[larger]), 1LL * isa::Compute::kMaxScalar}) {
    const int64_t times = std::max<int64_t>(size / ratio.denominator, 1);
    std::array<int32_t, 2> weights{};
    weights[larger] = static_cast<int32_t>(ratio.denominator * times);
    weights[1 - larger] = static_cast<int32_t>(ratio.numerator * times);
    const double real = output * reals[larger] / weights[larger];
    if (params.kind == OpKind::kSub) weights[1] = -weights[1];
    for (const int nudge : {0, 1, -1, 3, -3, 9, -9, 27, -27, 81, -81}) {
      const Multiplier multiplier = quantize_multiplier(real * (1 + std::ldexp(nudge, -28)));
      if (multiplier.mantissa != 0 && prover.agrees(weights, multiplier)) {
        return LinearSum{weights, scaling_of(multiplier)};
      }
    }
  }
  return std::nullopt;
}

}  // namespace systolix
