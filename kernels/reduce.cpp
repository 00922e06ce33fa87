#include "kernels/reduce.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "core/ir/shapes.h"
#include "core/support/error.h"
#include "kernels/block_copy.h"
#include "kernels/elements.h"

namespace systolix {
namespace {

// The input with the reduced axes last, so that each output comes from one row.
Value gather_rows(const Value& input, const std::vector<int32_t>& reduced) {
  std::vector<int32_t> order(input.shape.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_partition(order.begin(), order.end(),
                        [&](int32_t axis) { return !std::ranges::binary_search(reduced, axis); });
  return transpose(input, order);
}

// function(row) for each of `count` equal rows of `elements`, as a vector of T.
template <typename T, typename Element, typename Function>
std::vector<T> map_rows(std::span<const Element> elements, int64_t count,
                        const Function& function) {
  std::vector<T> results(count);
  for (int64_t row = 0; row < count; ++row) {
    const size_t length = elements.size() / count;
    results[row] = static_cast<T>(function(elements.subspan(row * length, length)));
  }
  return results;
}

// TFLite rescales after each factor, by the n-th root of the whole ratio and with 16 bits of it.
int32_t quantized_product(std::span<const int16_t> factors, const Tensor& input,
                          const Tensor& output) {
  const double root = std::pow(double{output.scale()}, 1.0 / static_cast<double>(factors.size()));
  const Multiplier multiplier = quantize_multiplier(input.scale() / root);
  const int64_t mantissa = std::min<int64_t>(rounding_shift(multiplier.mantissa, 16), 32767);
  const int shift = std::max(15 - multiplier.shift, 1);
  const auto rescale = [&](int64_t x) {
    return static_cast<int32_t>((x * mantissa + (int64_t{1} << (shift - 1))) >> shift);
  };
  int64_t product = factors[0];
  for (const int16_t factor : factors.subspan(1)) product = rescale(product * factor);
  return range_of(output.type).clamp(int64_t{rescale(product)} + output.zero_point());
}

// Sum or product, in order. Integers use an unsigned Total, so that overflow wraps.
template <typename Total, typename T>
T fold(OpKind kind, std::span<const T> row) {
  const bool multiplies = kind == OpKind::kReduceProd;
  Total total = multiplies ? 1 : 0;
  for (const T x : row) total = multiplies ? total * x : total + x;
  const auto result = static_cast<T>(total);
  return kind == OpKind::kMean ? result / static_cast<T>(row.size()) : result;
}

Value fold_rows(const Graph& graph, const Operator& op, const Value& rows) {
  const Tensor& input = graph.input(op);
  const Tensor& output = graph.output(op);
  const int64_t count = output.elements();
  if (rows.type == DataType::kFloat32) {
    return make_value(output, map_rows<float>(rows.bytes.as<float>(), count,
                                              [&](auto row) { return fold<float>(op.kind, row); }));
  }
  if (!is_8bit(rows.type)) {
    const std::vector<int64_t> integers = to_integers(rows);
    return from_integers(output, map_rows<int64_t>(std::span(integers), count, [&](auto row) {
                           return fold<uint64_t>(op.kind, row);
                         }));
  }
  if (op.kind == OpKind::kReduceProd) {
    const std::vector<int16_t> factors = centered(rows, input.zero_point());
    return make_value(output, map_rows<uint8_t>(std::span(factors), count, [&](auto row) {
                        return quantized_product(row, input, output);
                      }));
  }
  const SumParams params = sum_params(graph, op);
  const auto sum_rows = [&](auto stored) {
    return make_value(
        output, map_rows<uint8_t>(stored, count, [&](auto row) {
          return params.requantize(std::accumulate(row.begin(), row.end(), int64_t{0}));
        }));
  };
  return rows.type == DataType::kInt8 ? sum_rows(rows.bytes.as<int8_t>())
                                      : sum_rows(rows.bytes.as<uint8_t>());
}

// The first largest or smallest element of each row, or its position.
Value find_extremes(OpKind kind, const Value& rows, const Tensor& output) {
  const bool largest = kind == OpKind::kReduceMax || kind == OpKind::kArgMax;
  return with_element_type(rows.type, [&]<typename T>(T) {
    const auto find = [&](std::span<const T> row) {
      return largest ? std::ranges::max_element(row) : std::ranges::min_element(row);
    };
    const std::span<const T> elements = rows.bytes.as<T>();
    if (kind == OpKind::kArgMax || kind == OpKind::kArgMin) {
      return from_integers(output, map_rows<int64_t>(elements, output.elements(), [&](auto row) {
                             return find(row) - row.begin();
                           }));
    }
    return make_value(
        output, map_rows<T>(elements, output.elements(), [&](auto row) { return *find(row); }));
  });
}

}  // namespace

SumParams sum_params(const Graph& graph, const Operator& op) {
  SYSTOLIX_CHECK(op.kind == OpKind::kSum || op.kind == OpKind::kMean || op.kind == OpKind::kAddN,
                 "{} is no sum", name_of(op.kind));
  const Tensor& input = graph.input(op);
  const Tensor& output = graph.output(op);
  const int64_t count =
      op.kind == OpKind::kAddN ? std::ssize(op.inputs) : input.elements() / output.elements();
  Multiplier multiplier = quantize_multiplier(double{input.scale()} / output.scale());
  if (op.kind == OpKind::kMean) {
    const int log2_count = static_cast<int>(std::bit_width(static_cast<uint64_t>(count))) - 1;
    const int extra_bits = std::min(log2_count, 31 + multiplier.shift);
    multiplier = {static_cast<int32_t>((int64_t{multiplier.mantissa} << extra_bits) / count),
                  multiplier.shift - extra_bits};
  }
  return {count, input.zero_point(), multiplier, output.zero_point(), range_of(output.type)};
}

Value evaluate_reduction(const Graph& graph, const Operator& op, const Value& input) {
  const Value rows = gather_rows(input, reduced_axes(op));
  switch (op.kind) {
    case OpKind::kMean:
    case OpKind::kSum:
    case OpKind::kReduceProd:
      return fold_rows(graph, op, rows);
    case OpKind::kReduceMax:
    case OpKind::kReduceMin:
    case OpKind::kArgMax:
    case OpKind::kArgMin:
      return find_extremes(op.kind, rows, graph.output(op));
    default:
      fail_internal("{} is no reduction", name_of(op.kind));
  }
}

Value evaluate_add_n(const Graph& graph, const Operator& op, std::span<const Value> inputs) {
  std::vector<uint8_t> stacked;
  for (const Value& input : inputs)
    stacked.insert(stacked.end(), input.bytes.begin(), input.bytes.end());
  const Shape shape{static_cast<int32_t>(inputs.size()),
                    static_cast<int32_t>(graph.output(op).elements())};
  return fold_rows(graph, op, gather_rows({inputs[0].type, shape, Bytes(std::move(stacked))}, {0}));
}

}  // namespace systolix
