#include "kernels/binary.h"

#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <numeric>

#include "core/ir/shapes.h"
#include "core/support/error.h"
#include "kernels/block_copy.h"
#include "kernels/elements.h"
#include "kernels/fixed_point.h"
#include "kernels/unary.h"
#include "kernels/vectorized.h"

namespace systolix {
namespace {

template <typename T>
bool compare(OpKind kind, T a, T b) {
  switch (kind) {
    case OpKind::kEqual:
      return a == b;
    case OpKind::kNotEqual:
      return a != b;
    case OpKind::kLess:
      return a < b;
    case OpKind::kLessEqual:
      return a <= b;
    case OpKind::kGreater:
      return a > b;
    case OpKind::kGreaterEqual:
      return a >= b;
    default:
      fail_internal("{} is no comparison", name_of(kind));
  }
}

float real_function(const Operator& op, float a, float b) {
  switch (op.kind) {
    case OpKind::kAdd:
      return activate(op.activation, a + b);
    case OpKind::kSub:
      return activate(op.activation, a - b);
    case OpKind::kMul:
      return activate(op.activation, a * b);
    case OpKind::kDiv:
      return activate(op.activation, a / b);
    case OpKind::kFloorDiv:
      return static_cast<float>(std::floor(double{a} / b));
    case OpKind::kFloorMod: {
      const float remainder = std::fmod(a, b);
      return remainder != 0 && (remainder < 0) != (b < 0) ? remainder + b : remainder;
    }
    case OpKind::kPow:
      return std::pow(a, b);
    case OpKind::kMaximum:
      return a > b ? a : b;
    case OpKind::kMinimum:
      return a < b ? a : b;
    case OpKind::kSquaredDifference:
      return (a - b) * (a - b);
    case OpKind::kPrelu:
      return a >= 0 ? a : a * b;
    default:
      fail_internal("{} is no function of two reals", name_of(op.kind));
  }
}

uint64_t integer_power(uint64_t base, int64_t exponent) {
  uint64_t result = exponent < 0 ? 0 : 1;
  for (; exponent > 0; exponent /= 2, base *= base) {
    if (exponent % 2 != 0) result *= base;
  }
  return result;
}

// Unsigned, so that overflow wraps.
uint64_t integer_function(OpKind kind, int64_t a, int64_t b) {
  const auto x = static_cast<uint64_t>(a);
  const auto y = static_cast<uint64_t>(b);
  const auto quotient = [&]() -> uint64_t { return b == 0 ? 0 : b == -1 ? -x : a / b; };
  const auto floor_quotient = [&] {
    const bool rounded_up = b != 0 && quotient() * y != x && (a < 0) != (b < 0);
    return quotient() - (rounded_up ? 1 : 0);
  };
  switch (kind) {
    case OpKind::kAdd:
      return x + y;
    case OpKind::kSub:
      return x - y;
    case OpKind::kMul:
      return x * y;
    case OpKind::kDiv:
      return quotient();
    case OpKind::kFloorDiv:
      return floor_quotient();
    case OpKind::kFloorMod:
      return x - floor_quotient() * y;
    case OpKind::kPow:
      return integer_power(x, b);
    case OpKind::kMaximum:
      return std::max(a, b);
    case OpKind::kMinimum:
      return std::min(a, b);
    case OpKind::kSquaredDifference:
      return (x - y) * (x - y);
    case OpKind::kLogicalAnd:
      return a != 0 && b != 0 ? 1 : 0;
    case OpKind::kLogicalOr:
      return a != 0 || b != 0 ? 1 : 0;
    case OpKind::kEqual:
    case OpKind::kNotEqual:
    case OpKind::kLess:
    case OpKind::kLessEqual:
    case OpKind::kGreater:
    case OpKind::kGreaterEqual:
      return compare(kind, a, b) ? 1 : 0;
    default:
      fail_internal("{} is no function of two integers", name_of(kind));
  }
}

int32_t quantized_quotient(int32_t a, int32_t b, Multiplier to_output) {
  if (a == 0) return 0;
  if (b == 0)
    return a < 0 ? std::numeric_limits<int32_t>::min() : std::numeric_limits<int32_t>::max();
  const Multiplier reciprocal = fixed_reciprocal(std::abs(b));
  const int headroom = std::countl_zero(static_cast<uint32_t>(a < 0 ? ~a : a)) - 1;
  const int32_t quotient =
      scale_double_rounding(a, {b < 0 ? -reciprocal.mantissa : reciprocal.mantissa, headroom});
  const int shift = std::max(to_output.shift + reciprocal.shift - headroom, -62);
  return scale_double_rounding(quotient, {to_output.mantissa, shift});
}

// function(a[i], b[i]) for each i, as a vector of T.
template <typename T, typename Items, typename Function>
std::vector<T> map_pairs(const Items& a, const Items& b, const Function& function) {
  std::vector<T> results(a.size());
  std::transform(a.begin(), a.end(), b.begin(), results.begin(),
                 [&](auto x, auto y) { return static_cast<T>(function(x, y)); });
  return results;
}

// Calls use(function), where function(a, b) is the stored result for two stored numbers. A loop in
// `use` thus has one operator's arithmetic, with no choice left to make.
template <typename Use>
auto with_function(const BinaryParams& p, const Use& use) {
  const auto finish = [p](int32_t scaled) {
    return p.range.clamp(int64_t{scaled} + p.output_zero_point);
  };
  const auto rescale = [=](int32_t z) {
    return finish(scale_double_rounding(z, p.output_multiplier));
  };
  const auto use_centered = [&](auto function) {
    return use([=](int32_t a, int32_t b) -> int32_t {
      return function(a - p.left.zero_point, b - p.right.zero_point);
    });
  };
  switch (p.kind) {
    case OpKind::kAdd:
      return use_centered(
          [=](int x, int y) { return rescale(p.left.scaled(x) + p.right.scaled(y)); });
    case OpKind::kSub:
      return use_centered(
          [=](int x, int y) { return rescale(p.left.scaled(x) - p.right.scaled(y)); });
    case OpKind::kSquaredDifference:
      return use_centered([=](int x, int y) {
        const int32_t difference = p.left.scaled(x) - p.right.scaled(y);
        return rescale(difference * difference);
      });
    case OpKind::kMul:
      return use_centered([=](int x, int y) { return rescale(x * y); });
    case OpKind::kPrelu:
      return use_centered(
          [=](int x, int y) { return x >= 0 ? finish(p.left.scaled(x)) : rescale(x * y); });
    case OpKind::kDiv:
      return use_centered(
          [=](int x, int y) { return finish(quantized_quotient(x, y, p.output_multiplier)); });
    case OpKind::kMaximum:
    case OpKind::kMinimum:
    case OpKind::kFloorDiv:
    case OpKind::kFloorMod:
      return use(
          [=](int a, int b) { return static_cast<int32_t>(integer_function(p.kind, a, b)); });
    case OpKind::kEqual:
    case OpKind::kNotEqual:
    case OpKind::kLess:
    case OpKind::kLessEqual:
    case OpKind::kGreater:
    case OpKind::kGreaterEqual:
      return use_centered(
          [=](int x, int y) { return compare(p.kind, p.left.scaled(x), p.right.scaled(y)); });
    default:
      fail_internal("{} is no function of two 8-bit numbers", name_of(p.kind));
  }
}

std::vector<uint8_t> combine_bytes(const BinaryParams& params, const Value& a, const Value& b) {
  const std::vector<int16_t> left = centered(a, 0);
  const std::vector<int16_t> right = centered(b, 0);
  std::vector<uint8_t> results(left.size());
  with_function(params, [&](auto function) {
    vectorized([function, x = left.data(), y = right.data(), out = std::span(results)] {
      for (size_t i = 0; i < out.size(); ++i) out[i] = function(x[i], y[i]);
    });
  });
  return results;
}

}  // namespace

int32_t BinaryParams::operator()(int32_t a, int32_t b) const {
  return with_function(*this, [&](const auto& function) { return function(a, b); });
}

BinaryParams binary_params(const Graph& graph, const Operator& op) {
  const Tensor& output = graph.output(op);
  const float left_scale = graph.input(op, 0).scale();
  const float right_scale = graph.input(op, 1).scale();

  BinaryParams params;
  params.kind = op.kind;
  params.left.zero_point = graph.input(op, 0).zero_point();
  params.right.zero_point = graph.input(op, 1).zero_point();
  params.output_zero_point = output.zero_point();
  params.range = activation_range(op.activation, output.type, output.scale(), output.zero_point());

  // Brings both operands to steps of unit / 2^left_shift, and returns that step.
  const auto align_operands = [&](double unit, int left_shift) {
    params.left.left_shift = params.right.left_shift = left_shift;
    params.left.multiplier = quantize_multiplier(left_scale / unit);
    params.right.multiplier = quantize_multiplier(right_scale / unit);
    return std::ldexp(unit, -left_shift);
  };
  const double twice_larger = 2 * double{std::max(left_scale, right_scale)};

  // Which steps are in float32 and which in float64 follows TFLite, and shows in the results.
  if (op.kind == OpKind::kAdd || op.kind == OpKind::kSub) {
    params.output_multiplier =
        quantize_multiplier(align_operands(twice_larger, 20) / output.scale());
  } else if (op.kind == OpKind::kSquaredDifference) {
    const double step = align_operands(twice_larger, 7);
    params.output_multiplier = quantize_multiplier(step * step / output.scale());
  } else if (op.kind == OpKind::kMul || op.kind == OpKind::kPrelu) {
    params.output_multiplier = quantize_multiplier(left_scale * right_scale / output.scale());
    if (op.kind == OpKind::kPrelu) {
      params.left.multiplier = quantize_multiplier(left_scale / output.scale());
    }
  } else if (op.kind == OpKind::kDiv) {
    params.output_multiplier = quantize_multiplier(left_scale / (right_scale * output.scale()));
  } else if (family_of(op.kind) == OpFamily::kComparison) {
    align_operands(1, 8);
  }
  return params;
}

std::vector<uint8_t> binary_table(const Graph& graph, const Operator& op) {
  std::vector<uint8_t> bytes(256);
  std::iota(bytes.begin(), bytes.end(), 0);
  const Value all{graph.input(op).type, {256}, Bytes(std::move(bytes))};
  return combine_bytes(binary_params(graph, op), read_strided(all, {256, 256}, {1, 0}),
                       read_strided(all, {256, 256}, {0, 1}));
}

Value evaluate_binary(const Graph& graph, const Operator& op, const Value& left,
                      const Value& right) {
  const Tensor& output = graph.output(op);
  const Value a = broadcast(left, output.shape);
  const Value b = broadcast(right, output.shape);
  if (is_8bit(a.type)) return make_value(output, combine_bytes(binary_params(graph, op), a, b));

  if (a.type == DataType::kFloat32) {
    const std::span<const float> x = a.bytes.as<float>();
    const std::span<const float> y = b.bytes.as<float>();
    if (output.type == DataType::kBool) {
      return make_value(output, map_pairs<uint8_t>(x, y, [&](float p, float q) {
                          return compare(op.kind, p, q);
                        }));
    }
    return make_value(
        output, map_pairs<float>(x, y, [&](float p, float q) { return real_function(op, p, q); }));
  }

  const Range range = activation_range(op.activation, DataType::kInt32, 1, 0);
  return from_integers(
      output, map_pairs<int64_t>(to_integers(a), to_integers(b), [&](int64_t p, int64_t q) {
        const auto result = static_cast<int64_t>(integer_function(op.kind, p, q));
        return op.activation == Activation::kNone ? result : range.clamp(result);
      }));
}

Value evaluate_select(const Graph& graph, const Operator& op, std::span<const Value> inputs) {
  const Tensor& output = graph.output(op);
  Value condition = inputs[0];
  condition.shape = aligned_shape(graph, op, 0);
  condition = broadcast(condition, output.shape);
  const Value if_true = broadcast(inputs[1], output.shape);
  const Value if_false = broadcast(inputs[2], output.shape);

  const size_t size = size_of(output.type);
  std::vector<uint8_t> bytes(output.byte_size());
  for (size_t i = 0; i < condition.bytes.size(); ++i) {
    const Value& chosen = condition.bytes.data()[i] != 0 ? if_true : if_false;
    std::memcpy(&bytes[i * size], chosen.bytes.data() + i * size, size);
  }
  return make_value(output, std::move(bytes));
}

}  // namespace systolix
