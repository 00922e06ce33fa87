// The fixed-point arithmetic of TFLite's reference kernels. See docs/arithmetic.md.
#pragma once

#include <algorithm>
#include <cstdint>

#include "core/ir/options.h"
#include "core/ir/value.h"

namespace systolix {

// The real number mantissa * 2^(shift - 31). A positive shift is a left shift.
struct Multiplier {
  int32_t mantissa = 0;
  int32_t shift = 0;

  bool operator==(const Multiplier&) const = default;
};

// TFLite's QuantizeMultiplier: 2^30 <= |mantissa| < 2^31, or zero for reals below 2^-32.
Multiplier quantize_multiplier(double real);

// a * b / 2^31, with ties rounded up. Not for a = b = -2^31, which no Multiplier holds.
constexpr int32_t high_product(int32_t a, int32_t b) {
  return static_cast<int32_t>((int64_t{a} * b + (int64_t{1} << 30)) >> 31);
}

// x / 2^bits, with ties rounded away from zero. |x| < 2^62, and 0 <= bits <= 62.
constexpr int64_t rounding_shift(int64_t x, int bits) {
  const int64_t halves = (x < 0 ? -x : x) * 2 >> bits;
  const int64_t rounded = (halves + 1) >> 1;
  return x < 0 ? -rounded : rounded;
}

// TFLite's MultiplyByQuantizedMultiplier, which rounds twice. As there, the left shift wraps.
constexpr int32_t scale_double_rounding(int32_t x, Multiplier multiplier) {
  const auto shifted = static_cast<int32_t>(int64_t{x} << std::clamp(multiplier.shift, 0, 32));
  return static_cast<int32_t>(
      rounding_shift(high_product(shifted, multiplier.mantissa), std::max(-multiplier.shift, 0)));
}

// The scaling of FULLY_CONNECTED from LiteRT 1.3 on, saturated to 32 bits.
int32_t scale_litert(int32_t x, double real);

// The integers from min to max inclusive.
struct Range {
  int32_t min = 0;
  int32_t max = 0;

  constexpr int32_t clamp(int64_t x) const {
    return static_cast<int32_t>(std::min<int64_t>(std::max<int64_t>(x, min), max));
  }
  bool operator==(const Range&) const = default;
};

// The values of an integer type of at most 32 bits.
Range range_of(DataType type);

// The number that a byte of an int8 or uint8 tensor stands for.
constexpr int32_t decode_byte(DataType type, uint8_t byte) {
  return type == DataType::kInt8 ? static_cast<int8_t>(byte) : byte;
}

// round(steps) + zero_point, cut to `range`. Ties go away from zero; NaN gives the zero point.
int32_t round_to_range(float steps, int32_t zero_point, Range range);

// The stored values that a fused activation lets through.
Range activation_range(Activation activation, DataType type, float scale, int32_t zero_point);

}  // namespace systolix
