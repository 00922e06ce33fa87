#include "kernels/unary.h"

#include <cmath>
#include <functional>
#include <limits>
#include <numbers>

#include "core/ir/quantized.h"
#include "core/support/error.h"
#include "kernels/elements.h"
#include "kernels/fixed_point.h"

namespace systolix {
namespace {

float gelu(float x, bool approximate) {
  using std::numbers::sqrt2;
  if (!approximate) return 0.5F * x * std::erfc(x * static_cast<float>(-sqrt2 / 2));
  constexpr auto kSqrt2OverPi = static_cast<float>(sqrt2 * std::numbers::inv_sqrtpi);
  return 0.5F * x * (1 + std::tanh(kSqrt2OverPi * (x + 0.044715F * x * x * x)));
}

float logistic(float x) { return 1 / (1 + std::exp(-x)); }

float real_function(const Operator& op, float x) {
  switch (op.kind) {
    case OpKind::kRelu:
      return std::max(x, 0.0F);
    case OpKind::kRelu6:
      return activate(Activation::kRelu6, x);
    case OpKind::kReluN1To1:
      return activate(Activation::kReluN1To1, x);
    case OpKind::kRelu0To1:
      return std::clamp(x, 0.0F, 1.0F);
    case OpKind::kLogistic:
      return x < -9 ? std::exp(x) : logistic(x);
    case OpKind::kTanh:
      return std::tanh(x);
    case OpKind::kHardSwish:
      return x * activate(Activation::kRelu6, x + 3) / 6;
    case OpKind::kLeakyRelu:
      return x > 0 ? x : x * op.get<LeakyReluOptions>().alpha;
    case OpKind::kElu:
      return x < 0 ? std::expm1(x) : x;
    case OpKind::kGelu:
      return gelu(x, op.get<GeluOptions>().approximate);
    case OpKind::kExp:
      return std::exp(x);
    case OpKind::kLog:
      return std::log(x);
    case OpKind::kSqrt:
      return std::sqrt(x);
    case OpKind::kRsqrt:
      return 1 / std::sqrt(x);
    case OpKind::kAbs:
      return std::abs(x);
    case OpKind::kNeg:
      return -x;
    case OpKind::kSquare:
      return x * x;
    case OpKind::kSin:
      return std::sin(x);
    case OpKind::kCos:
      return std::cos(x);
    case OpKind::kFloor:
      return std::floor(x);
    case OpKind::kCeil:
      return std::ceil(x);
    case OpKind::kRound:
      return std::nearbyint(x);
    default:
      fail_internal("{} is no function of a real", name_of(op.kind));
  }
}

// Unsigned, so that overflow wraps.
uint64_t integer_function(OpKind kind, int64_t x) {
  const auto bits = static_cast<uint64_t>(x);
  switch (kind) {
    case OpKind::kAbs:
      return x < 0 ? -bits : bits;
    case OpKind::kNeg:
      return -bits;
    case OpKind::kSquare:
      return bits * bits;
    case OpKind::kLogicalNot:
      return x == 0 ? 1 : 0;
    case OpKind::kCast:
      return bits;
    default:
      fail_internal("{} is no function of an integer", name_of(kind));
  }
}

float dequantize(const Tensor& tensor, int32_t x) {
  return tensor.scale() * static_cast<float>(x - tensor.zero_point());
}

int32_t quantize(const Tensor& tensor, float x) {
  return round_to_range(x / tensor.scale(), tensor.zero_point(), range_of(tensor.type));
}

// TFLite computes HARD_SWISH in 16 bits: x, times a gate that rises from 0 to 1 over [-3, 3].
class HardSwish {
 public:
  HardSwish(float input_scale, float output_scale)
      : to_output_(narrow(input_scale / 128 / output_scale)),
        to_gate_(narrow(input_scale / 128 / (3.0F / 32768))) {}

  int64_t operator()(int32_t x) const {
    const int64_t fine = int64_t{x} * 128;
    const int64_t gate = (signed_gate(fine) + (1 << 15)) >> 1;
    const int64_t product = gate * mul(fine, to_output_.mantissa) / (1 << 15);
    return to_output_.shift > 0 ? product << to_output_.shift
                                : shift_right(product, -to_output_.shift);
  }

 private:
  static constexpr Range kInt16{-32768, 32767};

  static Multiplier narrow(float real) {
    const auto [mantissa, shift] = quantize_multiplier(real);
    return {kInt16.clamp((int64_t{mantissa} + (1 << 15)) >> 16), std::min(shift, 31)};
  }

  static int64_t mul(int64_t a, int64_t b) { return (a * b + (1 << 14)) >> 15; }

  // The mask of TFLite's rounding has 16 bits too, so a longer shift leaves a sign in place of 0.
  static int64_t shift_right(int64_t x, int bits) {
    if (bits < 16) return rounding_shift(x, bits);
    return x < 0 ? -1 : 1;
  }

  int64_t signed_gate(int64_t fine) const {
    const auto [mantissa, shift] = to_gate_;
    if (shift <= 0) return shift_right(mul(fine, mantissa), -shift);
    return kInt16.clamp(2 * mul(kInt16.clamp(fine << (shift - 1)), mantissa));
  }

  Multiplier to_output_;
  Multiplier to_gate_;
};

// Builds the tables of one operator from functions of the input less its zero point.
class TableBuilder {
 public:
  TableBuilder(const Graph& graph, const Operator& op)
      : input_(graph.input(op)), output_(graph.output(op)) {}

  // `function` gives the output less its zero point.
  template <typename Function>
  LookupTable in_integers(const Function& function, Range range) const {
    return tabulate(input_.type, [&](int32_t x) {
      return range.clamp(int64_t{function(x - input_.zero_point())} + output_.zero_point());
    });
  }

  template <typename Function>
  LookupTable in_integers(const Function& function) const {
    return in_integers(function, range_of(output_.type));
  }

  // TFLite's own tables multiply by a reciprocal, where QUANTIZE divides.
  template <typename Function>
  LookupTable in_reals(const Function& function) const {
    return tabulate(input_.type, [&](int32_t x) {
      return round_to_range(function(dequantize(input_, x)) * (1 / output_.scale()),
                            output_.zero_point(), range_of(output_.type));
    });
  }

  // A change of scale, cut to the reals from `low` to `high`.
  LookupTable rescaled(double ratio, float low, float high) const {
    const Multiplier multiplier = quantize_multiplier(ratio);
    return in_integers([&](int32_t x) { return scale_double_rounding(x, multiplier); },
                       {quantize(output_, low), quantize(output_, high)});
  }

  // One multiplier for each sign of the input.
  LookupTable two_slopes(float positive, float negative) const {
    return in_integers([&](int32_t x) {
      return scale_double_rounding(x, quantize_multiplier(x >= 0 ? positive : negative));
    });
  }

 private:
  const Tensor& input_;
  const Tensor& output_;
};

int32_t inverse_sqrt(int32_t x, Multiplier to_output) {
  constexpr int kFractionBits = 20;
  if (x <= 0) return std::numeric_limits<int32_t>::max();
  const auto [mantissa, shift] = fixed_inverse_sqrt(x);
  return scale_double_rounding(scale_double_rounding(1, {mantissa, shift + kFractionBits}),
                               {to_output.mantissa, to_output.shift - kFractionBits});
}

Value cast_floats(std::span<const float> input, const Tensor& output) {
  constexpr float kLargestInt64 = 0x1.fffffep62F;
  return from_integers(
      output, map_to<int64_t>(input, [&](float x) -> int64_t {
        if (output.type == DataType::kBool) return x != 0 ? 1 : 0;
        if (std::isnan(x)) return 0;
        const auto whole = static_cast<int64_t>(std::clamp(x, -kLargestInt64, kLargestInt64));
        return output.type == DataType::kInt64 ? whole : range_of(output.type).clamp(whole);
      }));
}

Value evaluate_on_floats(const Operator& op, const Value& input, const Tensor& output) {
  const std::span<const float> reals = input.bytes.as<float>();
  if (op.kind == OpKind::kCast) {
    return output.type == DataType::kFloat32 ? input : cast_floats(reals, output);
  }
  if (op.kind == OpKind::kQuantize) {
    return make_value(output, map_to<uint8_t>(reals, [&](float x) { return quantize(output, x); }));
  }
  return make_value(output, map_to<float>(reals, [&](float x) { return real_function(op, x); }));
}

}  // namespace

float activate(Activation activation, float x) {
  constexpr float kLargest = std::numeric_limits<float>::max();
  switch (activation) {
    case Activation::kRelu:
      return std::clamp(x, 0.0F, kLargest);
    case Activation::kRelu6:
      return std::clamp(x, 0.0F, 6.0F);
    case Activation::kReluN1To1:
      return std::clamp(x, -1.0F, 1.0F);
    case Activation::kNone:
      break;
  }
  return std::clamp(x, -kLargest, kLargest);
}

LookupTable unary_table(const Graph& graph, const Operator& op) {
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  const Tensor& input = graph.input(op);
  const Tensor& output = graph.output(op);
  const float ratio = input.scale() / output.scale();
  const TableBuilder build(graph, op);

  switch (op.kind) {
    case OpKind::kLookup:
      return op.get<LookupTable>();
    case OpKind::kCast:
      return tabulate(input.type, std::identity());
    case OpKind::kQuantize:
      return build.rescaled(double{input.scale()} / output.scale(), -kInfinity, kInfinity);
    case OpKind::kRelu:
    case OpKind::kRelu6:
    case OpKind::kReluN1To1:
    case OpKind::kRelu0To1:
      return build.rescaled(ratio, real_function(op, -kInfinity), real_function(op, kInfinity));
    case OpKind::kLeakyRelu:
      return build.two_slopes(ratio,
                              input.scale() * op.get<LeakyReluOptions>().alpha / output.scale());
    case OpKind::kAbs:
      return build.in_integers([multiplier = quantize_multiplier(ratio)](int32_t x) {
        return scale_double_rounding(std::abs(x), multiplier);
      });
    case OpKind::kHardSwish:
      return build.in_integers(HardSwish(input.scale(), output.scale()));
    case OpKind::kRsqrt: {
      const Multiplier to_output =
          quantize_multiplier(1 / double{std::sqrt(input.scale()) * output.scale()});
      return build.in_integers([&](int32_t x) { return inverse_sqrt(x, to_output); });
    }
    case OpKind::kLogistic:
      return build.in_reals(logistic);
    case OpKind::kLog:
      return build.in_reals([](float x) { return x > 0 ? std::log(x) : -kInfinity; });
    case OpKind::kTanh:
    case OpKind::kElu:
    case OpKind::kGelu:
    case OpKind::kExp:
      return build.in_reals([&](float x) { return real_function(op, x); });
    case OpKind::kSqrt:
    case OpKind::kNeg:
    case OpKind::kSquare:
    case OpKind::kSin:
    case OpKind::kCos:
    case OpKind::kFloor:
    case OpKind::kCeil:
    case OpKind::kRound:
      // TFLite has no 8-bit kernel. Converters put DEQUANTIZE and QUANTIZE around the float one.
      return tabulate(input.type, [&](int32_t x) {
        return quantize(output, real_function(op, dequantize(input, x)));
      });
    default:
      fail_internal("{} is no function of an 8-bit number", name_of(op.kind));
  }
}

Bytes look_up(const LookupTable& table, const Bytes& input) {
  return Bytes(map_to<uint8_t>(input, [&](uint8_t byte) { return table[byte]; }));
}

Value evaluate_unary(const Graph& graph, const Operator& op, const Value& input) {
  const Tensor& output = graph.output(op);
  if (input.type == DataType::kFloat32) return evaluate_on_floats(op, input, output);
  if (is_8bit(input.type) && is_8bit(output.type)) {
    return {output.type, output.shape, look_up(unary_table(graph, op), input.bytes)};
  }
  if (op.kind == OpKind::kDequantize) {
    const Tensor& source = graph.input(op);
    return make_value(output, map_to<float>(input.bytes, [&](uint8_t byte) {
                        return dequantize(source, decode_byte(source.type, byte));
                      }));
  }
  return from_integers(output, map_to<int64_t>(to_integers(input), [&](int64_t x) {
                         return integer_function(op.kind, x);
                       }));
}

}  // namespace systolix
