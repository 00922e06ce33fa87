#include "kernels/dot_product.h"

#include <hwy/targets.h>

#include <random>

#include "tests/support/test.h"

namespace systolix {

TEST_CASE("every instruction set of this processor gives the same dot products", "[kernels]") {
  const int64_t count = GENERATE(1, 4, 7);
  const int64_t depth = GENERATE(2, 38);
  constexpr int64_t kColumns = 32;
  std::mt19937 random(count + depth);
  const auto nine_bit_numbers = [&](int64_t size) {
    std::vector<int16_t> numbers(size);
    for (int16_t& number : numbers) number = static_cast<int16_t>(random() % 511 - 255);
    return numbers;
  };
  const std::vector<int16_t> left = nine_bit_numbers(count * depth);
  const std::vector<int16_t> columns = nine_bit_numbers(kColumns * depth);
  PackedMatrix right(depth, kColumns);
  for (int64_t j = 0; j < kColumns; ++j) right.set_column(j, &columns[j * depth]);

  // Half of the sums wrap, and the row after the last must stay as it is.
  const std::vector<int32_t> before((count + 1) * kColumns, INT32_MAX);
  std::vector<int32_t> expected = before;
  for (int64_t at = 0; at < count * kColumns; ++at) {
    int64_t sum = before[at];
    for (int64_t k = 0; k < depth; ++k) {
      sum += int64_t{left[at / kColumns * depth + k]} * columns[at % kColumns * depth + k];
    }
    expected[at] = static_cast<int32_t>(sum);
  }

  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    CAPTURE(hwy::TargetName(target));
    std::vector<int32_t> sums = before;
    hwy::SetSupportedTargetsForTest(target);
    add_dot_products({left.data(), depth}, count, right, {sums.data(), kColumns});
    hwy::SetSupportedTargetsForTest(0);
    CHECK(sums == expected);
  }
}

}  // namespace systolix
