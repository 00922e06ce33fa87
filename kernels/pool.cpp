#include "kernels/pool.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>

#include "core/ir/quantized.h"
#include "kernels/elements.h"
#include "kernels/unary.h"

namespace systolix {
namespace {

// The input positions that one window covers along one axis.
struct Interval {
  int64_t begin;
  int64_t end;
};

Interval covered(const WindowAxis& axis, int64_t output, int64_t extent) {
  const int64_t begin = output * axis.stride - axis.padding;
  return {std::clamp<int64_t>(begin, 0, extent), std::clamp<int64_t>(begin + axis.size, 0, extent)};
}

// Folds each window with combine(total, x), and stores finish(total, number of taps).
template <typename Out, typename In, typename Total, typename Combine, typename Finish>
Value pool(const Graph& graph, const Operator& op, std::span<const In> input, Total initial,
           const Combine& combine, const Finish& finish) {
  const Shape& in = graph.input(op).shape;
  const Tensor& output = graph.output(op);
  const auto& window = op.get<Window>();
  std::vector<Out> results;
  results.reserve(output.elements());
  std::vector<Total> totals(in[3]);

  for (int64_t line = 0; line < int64_t{output.shape[0]} * output.shape[1]; ++line) {
    const int64_t batch = line / output.shape[1];
    const Interval rows = covered(window.height, line % output.shape[1], in[1]);
    for (int64_t out_x = 0; out_x < output.shape[2]; ++out_x) {
      const Interval columns = covered(window.width, out_x, in[2]);
      std::ranges::fill(totals, initial);
      for (int64_t y = rows.begin; y < rows.end; ++y) {
        for (int64_t x = columns.begin; x < columns.end; ++x) {
          const In* pixel = &input[((batch * in[1] + y) * in[2] + x) * in[3]];
          for (size_t c = 0; c < totals.size(); ++c) totals[c] = combine(totals[c], pixel[c]);
        }
      }
      const int64_t taps =
          std::max<int64_t>((rows.end - rows.begin) * (columns.end - columns.begin), 1);
      for (const Total total : totals) results.push_back(static_cast<Out>(finish(total, taps)));
    }
  }
  return make_value(output, std::move(results));
}

Value pool_floats(const Graph& graph, const Operator& op, std::span<const float> input) {
  const bool is_max = op.kind == OpKind::kMaxPool2d;
  const bool is_l2 = op.kind == OpKind::kL2Pool2d;
  return pool<float>(
      graph, op, input, is_max ? std::numeric_limits<float>::lowest() : 0.0F,
      [&](float total, float x) {
        return is_max ? std::max(total, x) : total + (is_l2 ? x * x : x);
      },
      [&](float total, int64_t taps) {
        const float mean = total / static_cast<float>(taps);
        return activate(op.activation, is_max ? total : is_l2 ? std::sqrt(mean) : mean);
      });
}

}  // namespace

Value evaluate_pool(const Graph& graph, const Operator& op, const Value& input) {
  if (input.type == DataType::kFloat32) return pool_floats(graph, op, input.bytes.as<float>());

  const Tensor& output = graph.output(op);
  const Range range =
      activation_range(op.activation, output.type, output.scale(), output.zero_point());
  const std::vector<int16_t> stored = centered(input, 0);
  if (op.kind == OpKind::kMaxPool2d) {
    return pool<uint8_t>(
        graph, op, std::span(stored), std::numeric_limits<int16_t>::min(),
        [](int16_t total, int16_t x) { return std::max(total, x); },
        [&](int16_t total, int64_t /*taps*/) { return range.clamp(total); });
  }
  return pool<uint8_t>(
      graph, op, std::span(stored), int64_t{0}, std::plus(),
      [&](int64_t total, int64_t taps) { return range.clamp(pool_average(total, taps)); });
}

}  // namespace systolix
