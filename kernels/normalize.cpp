#include "kernels/normalize.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "core/ir/quantized.h"
#include "core/support/error.h"
#include "kernels/elements.h"
#include "kernels/fixed_point.h"

namespace systolix {
namespace {

// Each function below rewrites one row in place.
using RealRow = std::span<float>;
using QuantizedRow = std::span<int16_t>;  // enters less the zero point, leaves as stored values

constexpr int32_t kLargestInt32 = std::numeric_limits<int32_t>::max();

void softmax(RealRow row, float beta) {
  const float largest = std::ranges::max(row);
  float sum = 0;
  for (float& x : row) {
    x = std::exp((x - largest) * beta);
    sum += x;
  }
  for (float& x : row) x /= sum;
}

void log_softmax(RealRow row) {
  const float largest = std::ranges::max(row);
  float sum = 0;
  for (const float x : row) sum += std::exp(x - largest);
  const float log_sum = std::log(sum);
  for (float& x : row) x = x - largest - log_sum;
}

float sum_of_squares(std::span<const float> row) {
  float sum = 0;
  for (const float x : row) sum += x * x;
  return sum;
}

void l2_normalize(RealRow row) {
  const float norm = std::max(std::sqrt(sum_of_squares(row)), 1e-6F);
  for (float& x : row) x /= norm;
}

void normalize_response(RealRow row, const ResponseNormOptions& options) {
  const std::vector<float> input(row.begin(), row.end());
  for (int64_t i = 0; i < std::ssize(input); ++i) {
    const int64_t begin = std::max<int64_t>(i - options.radius, 0);
    const int64_t end = std::min<int64_t>(i + options.radius, std::ssize(input));
    const float energy = sum_of_squares(std::span(input).subspan(begin, end - begin));
    row[i] *= std::pow(options.bias + options.alpha * energy, -options.beta);
  }
}

int64_t sum_of_powers(QuantizedRow row, int largest, const SoftmaxTables& tables) {
  int64_t sum = 0;
  for (const int16_t x : row) {
    sum += rounding_shift(tables.powers[largest - x], SoftmaxTables::kSumShift);
  }
  return sum;
}

void softmax(QuantizedRow row, const SoftmaxTables& tables, Range range) {
  const int largest = std::ranges::max(row);
  const auto [mantissa, shift] = fixed_reciprocal(sum_of_powers(row, largest, tables));
  for (int16_t& x : row) {
    // From Q0 over a sum with 19 fraction bits, to steps of 1/256.
    const int64_t steps =
        rounding_shift(high_product(mantissa, tables.powers[largest - x]), 4 - shift);
    x = static_cast<int16_t>(range.clamp(steps + range.min));
  }
}

void log_softmax(QuantizedRow row, const SoftmaxTables& tables, Range range) {
  const int largest = std::ranges::max(row);
  const int32_t log_sum = fixed_log(
      static_cast<int32_t>(std::min<int64_t>(sum_of_powers(row, largest, tables), kLargestInt32)));
  for (int16_t& x : row) {
    const int64_t steps =
        rounding_shift(tables.exponents[largest - x] - log_sum, SoftmaxTables::kLogShift);
    x = static_cast<int16_t>(range.clamp(steps + range.max));
  }
}

void l2_normalize(QuantizedRow row, Range range) {
  int64_t energy = 0;
  for (const int64_t x : row) energy += x * x;
  auto multiplier =
      fixed_inverse_sqrt(static_cast<int32_t>(std::min<int64_t>(energy, kLargestInt32)));
  // The result is in steps of 1/128. TFLite's int8 kernel puts that factor in the shift, and its
  // uint8 kernel in the operand, so they round differently.
  const bool is_signed = range.min < 0;
  if (is_signed) multiplier.shift += 7;
  for (int16_t& x : row) {
    const int32_t steps = scale_double_rounding(is_signed ? x : 128 * x, multiplier);
    x = static_cast<int16_t>(range.clamp(int64_t{steps} + range.min + 128));
  }
}

template <typename T, typename Action>
void for_each_row(std::vector<T>& elements, size_t length, const Action& action) {
  for (size_t at = 0; at < elements.size(); at += length)
    action(std::span(elements).subspan(at, length));
}

Value normalize_reals(const Operator& op, std::span<const float> input, const Tensor& output) {
  std::vector<float> elements(input.begin(), input.end());
  for_each_row(elements, output.shape.back(), [&](RealRow row) {
    switch (op.kind) {
      case OpKind::kSoftmax:
        return softmax(row, op.get<SoftmaxOptions>().beta);
      case OpKind::kLogSoftmax:
        return log_softmax(row);
      case OpKind::kL2Normalization:
        return l2_normalize(row);
      case OpKind::kLocalResponseNormalization:
        return normalize_response(row, op.get<ResponseNormOptions>());
      default:
        fail_internal("{} is no normalization of reals", name_of(op.kind));
    }
  });
  return make_value(output, std::move(elements));
}

}  // namespace

SoftmaxTables softmax_tables(const Graph& graph, const Operator& op) {
  constexpr int32_t kOne = 1 << 26;  // in Q5
  // LOG_SOFTMAX's results end at -16. Stopping just below leaves room to subtract a logarithm.
  constexpr int32_t kLowest = -17 * kOne;
  const double beta = op.kind == OpKind::kSoftmax ? op.get<SoftmaxOptions>().beta : 1;
  const Multiplier to_q5 =
      quantize_multiplier(std::min<double>(beta * graph.input(op).scale() * kOne, kLargestInt32));
  // The greatest depth whose exponent surely fits Q5. TFLite takes deeper ones as minus infinity.
  const int reach = (31 * kOne) >> std::max(to_q5.shift, 0);

  SoftmaxTables tables;
  tables.exponents.fill(kLowest);
  for (int depth = 0; depth <= std::min(reach, 255); ++depth) {
    const int32_t exponent = scale_double_rounding(-depth, to_q5);
    tables.powers[depth] = fixed_exp(exponent);
    tables.exponents[depth] = std::max(exponent, kLowest);
  }
  return tables;
}

Value evaluate_normalization(const Graph& graph, const Operator& op, const Value& input) {
  const Tensor& output = graph.output(op);
  if (input.type == DataType::kFloat32) return normalize_reals(op, input.bytes.as<float>(), output);

  std::vector<int16_t> elements = centered(input, graph.input(op).zero_point());
  const size_t length = output.shape.back();
  const Range range = range_of(output.type);
  if (op.kind == OpKind::kL2Normalization) {
    for_each_row(elements, length, [&](QuantizedRow row) { l2_normalize(row, range); });
  } else if (op.kind == OpKind::kSoftmax) {
    const SoftmaxTables tables = softmax_tables(graph, op);
    for_each_row(elements, length, [&](QuantizedRow row) { softmax(row, tables, range); });
  } else if (op.kind == OpKind::kLogSoftmax) {
    const SoftmaxTables tables = softmax_tables(graph, op);
    for_each_row(elements, length, [&](QuantizedRow row) { log_softmax(row, tables, range); });
  } else {
    fail_internal("{} is no normalization of 8-bit numbers", name_of(op.kind));
  }
  return make_value(output, map_to<uint8_t>(elements, [](int16_t x) { return x; }));
}

}  // namespace systolix
