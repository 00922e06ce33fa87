#include "kernels/pool.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>

#include "core/ir/quantized.h"
#include "core/support/error.h"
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
  const auto mean = [](float total, int64_t taps) { return total / static_cast<float>(taps); };
  const auto run = [&](float initial, const auto& combine, const auto& finish) {
    return pool<float>(graph, op, input, initial, combine, [&](float total, int64_t taps) {
      return activate(op.activation, finish(total, taps));
    });
  };
  switch (op.kind) {
    case OpKind::kAveragePool2d:
      return run(0, std::plus(), mean);
    case OpKind::kMaxPool2d:
      return run(
          std::numeric_limits<float>::lowest(),
          [](float total, float x) { return std::max(total, x); },
          [](float total, int64_t /*taps*/) { return total; });
    case OpKind::kL2Pool2d:
      return run(
          0, [](float total, float x) { return total + x * x; },
          [&](float total, int64_t taps) { return std::sqrt(mean(total, taps)); });
    default:
      fail_internal("{} is no pool of reals", name_of(op.kind));
  }
}

}  // namespace

Value evaluate_pool(const Graph& graph, const Operator& op, const Value& input) {
  if (input.type == DataType::kFloat32) return pool_floats(graph, op, input.bytes.as<float>());

  const Tensor& output = graph.output(op);
  const Range range =
      activation_range(op.activation, output.type, output.scale(), output.zero_point());
  const std::vector<int16_t> stored = centered(input, 0);
  switch (op.kind) {
    case OpKind::kAveragePool2d:
      return pool<uint8_t>(
          graph, op, std::span(stored), int64_t{0}, std::plus(),
          [&](int64_t total, int64_t taps) { return range.clamp(pool_average(total, taps)); });
    case OpKind::kMaxPool2d:
      return pool<uint8_t>(
          graph, op, std::span(stored), std::numeric_limits<int16_t>::min(),
          [](int16_t total, int16_t x) { return std::max(total, x); },
          [&](int16_t total, int64_t /*taps*/) { return range.clamp(total); });
    default:
      fail_internal("{} is no pool of 8-bit numbers", name_of(op.kind));
  }
}

}  // namespace systolix
