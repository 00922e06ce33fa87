#include "core/ir/quantized.h"

#include <cmath>

#include "tests/support/test.h"

namespace systolix {

TEST_CASE("multipliers are normalised, carried and flushed to zero", "[core]") {
  CHECK(quantize_multiplier(0.25) == Multiplier{1 << 30, -1});
  CHECK(quantize_multiplier(-3) == Multiplier{-(3 << 29), 2});
  CHECK(quantize_multiplier(1 - std::ldexp(1, -40)) == Multiplier{1 << 30, 1});
  CHECK(quantize_multiplier(std::ldexp(1, -32)) == Multiplier{1 << 30, -31});
  CHECK(quantize_multiplier(std::ldexp(1, -33)) == Multiplier{});
  CHECK(quantize_multiplier(0) == Multiplier{});
}

TEST_CASE("the rounding rules differ where TFLite's do", "[core]") {
  const Multiplier quarter = quantize_multiplier(0.25);
  std::vector<int64_t> twice;
  std::vector<int64_t> once;
  for (const int32_t x : {-6, -3, -2, -1, 1, 2, 5, 6}) {
    twice.push_back(scale_double_rounding(x, quarter));
    once.push_back(scale_litert(x, 0.25));
  }
  CHECK(twice == std::vector<int64_t>{-2, -1, -1, 0, 1, 1, 2, 2});
  CHECK(once == std::vector<int64_t>{-2, -1, -1, 0, 0, 1, 1, 2});
}

TEST_CASE("an activation's range is cut to the type", "[core]") {
  CHECK(activation_range(Activation::kRelu6, DataType::kInt8, 0.1F, -5) == Range{-5, 55});
  CHECK(activation_range(Activation::kRelu6, DataType::kUint8, 1e-20F, 7) == Range{7, 255});
  CHECK(activation_range(Activation::kReluN1To1, DataType::kInt8, 0.1F, -125) == Range{-128, -115});
}

}  // namespace systolix
