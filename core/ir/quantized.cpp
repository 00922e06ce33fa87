#include "core/ir/quantized.h"

#include <cmath>
#include <limits>

#include "core/support/error.h"

namespace systolix {
namespace {

template <typename T>
constexpr Range kRangeOf{std::numeric_limits<T>::min(), std::numeric_limits<T>::max()};

int32_t saturate(double x, Range range) {
  return static_cast<int32_t>(std::clamp<double>(x, range.min, range.max));
}

}  // namespace

Multiplier quantize_multiplier(double real) {
  // A float32 ratio of extreme scales can overflow.
  constexpr double kLargest = std::numeric_limits<float>::max();
  int shift = 0;
  const double fraction = std::frexp(std::clamp(real, -kLargest, kLargest), &shift);
  int64_t mantissa = std::llround(std::ldexp(fraction, 31));
  if (std::abs(mantissa) == int64_t{1} << 31) {
    mantissa /= 2;
    ++shift;
  }
  if (shift < -31) return {};
  return {static_cast<int32_t>(mantissa), shift};
}

int32_t scale_litert(int32_t x, double real) {
  return saturate(std::round(x * real), kRangeOf<int32_t>);
}

Range range_of(DataType type) {
  switch (type) {
    case DataType::kInt8:
      return kRangeOf<int8_t>;
    case DataType::kUint8:
      return kRangeOf<uint8_t>;
    case DataType::kInt16:
      return kRangeOf<int16_t>;
    case DataType::kInt32:
      return kRangeOf<int32_t>;
    case DataType::kBool:
      return {0, 1};
    default:
      fail_internal("{} has no 32-bit range", name_of(type));
  }
}

int32_t round_to_range(float steps, int32_t zero_point, Range range) {
  const double rounded = std::isnan(steps) ? 0 : std::round(steps);
  return saturate(rounded + zero_point, range);
}

Range activation_range(Activation activation, DataType type, float scale, int32_t zero_point) {
  const Range all = range_of(type);
  const auto quantize = [&](float real) { return round_to_range(real / scale, zero_point, all); };
  switch (activation) {
    case Activation::kRelu:
      return {quantize(0), all.max};
    case Activation::kRelu6:
      return {quantize(0), quantize(6)};
    case Activation::kReluN1To1:
      return {quantize(-1), quantize(1)};
    case Activation::kNone:
      break;
  }
  return all;
}

}  // namespace systolix
