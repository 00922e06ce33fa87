// Integer division that rounds in a stated direction. Divisors are positive.
#pragma once

#include <cstdint>

namespace systolix {

constexpr int64_t floor_div(int64_t x, int64_t divisor) {
  return x / divisor - (x % divisor < 0 ? 1 : 0);
}
constexpr int64_t ceil_div(int64_t x, int64_t divisor) { return -floor_div(-x, divisor); }
constexpr int64_t round_up(int64_t x, int64_t unit) { return ceil_div(x, unit) * unit; }
constexpr int64_t round_up_pow2(int64_t x, int64_t unit) { return (x + unit - 1) & -unit; }

}  // namespace systolix
