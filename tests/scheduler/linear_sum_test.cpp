#include "scheduler/lowering/linear_sum.h"

#include <random>

#include "tests/support/test.h"

namespace systolix {
namespace {

// Scales in small whole ratios make many sums exact ties.
BinaryParams random_sum(std::mt19937& random, OpKind kind, bool whole_ratios) {
  const auto tensor = [&] {
    const float scale = whole_ratios ? static_cast<float>(1 + random() % 6) / 255
                                     : 0.01F + static_cast<float>(random() % 10000) * 1e-5F;
    return Tensor{
        "", DataType::kInt8, {1}, {{scale}, {static_cast<int32_t>(random() % 256) - 128}}, {}};
  };
  Graph graph;
  graph.tensors = {tensor(), tensor(), tensor()};
  return binary_params(graph, {.kind = kind, .inputs = {0, 1}, .outputs = {2}, .options = {}});
}

}  // namespace

TEST_CASE("a weighted sum replaces most ADDs, and then equals them on every pair", "[scheduler]") {
  constexpr int kTrials = 60;
  std::mt19937 random(7);
  int found = 0, differences = 0;
  for (int trial = 0; trial < kTrials; ++trial) {
    const BinaryParams params =
        random_sum(random, trial % 2 == 0 ? OpKind::kAdd : OpKind::kSub, trial % 3 == 0);
    const std::optional<LinearSum> sum = find_linear_sum(params, DataType::kInt8);
    if (!sum) continue;
    ++found;
    const Multiplier multiplier{sum->scaling.multiplier, 31 - sum->scaling.shift};
    for (int a = INT8_MIN; a <= INT8_MAX; ++a) {
      for (int b = INT8_MIN; b <= INT8_MAX; ++b) {
        const int32_t total = sum->weights[0] * (a - params.left.zero_point) +
                              sum->weights[1] * (b - params.right.zero_point);
        const int32_t ours =
            params.range.clamp(scale_double_rounding(total, multiplier) + params.output_zero_point);
        if (ours != params(a, b)) ++differences;
      }
    }
  }
  CHECK(differences == 0);
  CHECK(found > kTrials * 2 / 3);
}

}  // namespace systolix
