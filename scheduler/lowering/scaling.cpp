#include "scheduler/lowering/scaling.h"

#include <algorithm>
#include <cmath>

#include "core/support/error.h"
#include "kernels/binary.h"
#include "kernels/elements.h"
#include "kernels/reduce.h"
#include "scheduler/lowering/builder.h"

namespace systolix {
namespace {

// Whether the output stage gives LiteRT's result for every sum. Both are staircases that rise with
// the sum and are symmetric about zero. So it is enough to compare them just before and after each
// of LiteRT's first `steps` edges; the rest are clamped.
bool rounds_as_litert(Scaling scaling, double real, int32_t steps) {
  for (int32_t step = 0; step < steps; ++step) {
    const double edge = std::ceil((step + 0.5) / real);
    if (edge >= INT32_MAX) break;
    for (auto sum = static_cast<int32_t>(edge) - 2; sum <= edge; ++sum) {
      const int64_t ours = rounding_shift(int64_t{sum + 1} * scaling.multiplier, scaling.shift);
      if (std::min<int64_t>(ours, steps) != std::min(scale_litert(sum + 1, real), steps))
        return false;
    }
  }
  return true;
}

std::optional<Scaling> litert_scaling(const ProductParams& params, size_t channel) {
  const int32_t steps = std::max(params.range.max - params.output_zero_point,
                                 params.output_zero_point - params.range.min);
  const Scaling nearest = scaling_of(params.multipliers[channel]);
  for (const int64_t nudge : {0, 1, -1}) {
    const int64_t multiplier = std::clamp<int64_t>(nearest.multiplier + nudge, 0, INT32_MAX);
    const Scaling scaling{static_cast<int32_t>(multiplier), nearest.shift};
    if (rounds_as_litert(scaling, params.scales[channel], steps)) return scaling;
  }
  return std::nullopt;
}

bool wraps(double largest, Multiplier multiplier) {
  return multiplier.shift > 0 && std::ldexp(largest, multiplier.shift) > INT32_MAX;
}

// The furthest that a value of the tensor lies from a zero point.
int32_t reach(const Tensor& tensor, int32_t zero_point) {
  const Range range = range_of(tensor.type);
  return std::max(range.max - zero_point, zero_point - range.min);
}

std::vector<int64_t> biases_of(const Graph& graph, const Operator& op) {
  if (op.kind == OpKind::kBatchMatMul) return std::vector<int64_t>(graph.output(op).shape.back());
  return to_integers(graph.input(op, 2).value());
}

// For each output channel, the sum of its weights' distances from their zero point, at most.
std::vector<double> weight_magnitudes(const Graph& graph, const Operator& op, int32_t zero_point) {
  const Tensor& tensor = graph.input(op, 1);
  const auto channels = static_cast<size_t>(graph.output(op).shape.back());
  std::vector<double> magnitudes(channels);
  if (multiplies_two_tensors(graph, op)) {
    const int64_t depth = mac_count(graph, op) / std::max<int64_t>(graph.output(op).elements(), 1);
    std::ranges::fill(magnitudes, static_cast<double>(depth) * reach(tensor, zero_point));
    return magnitudes;
  }
  const std::vector<int16_t> weights = centered(tensor.value(), zero_point);
  const size_t depth = weights.size() / channels;
  for (size_t i = 0; i < weights.size(); ++i) {
    magnitudes[op.kind == OpKind::kDepthwiseConv2d ? i % channels : i / depth] +=
        std::abs(weights[i]);
  }
  return magnitudes;
}

bool product_can_wrap(const Graph& graph, const Operator& op) {
  const ProductParams params = product_params(graph, op);
  const auto shifts_left = [](Multiplier multiplier) { return multiplier.shift > 0; };
  if (params.rounding == Rounding::kLitert || std::ranges::none_of(params.multipliers, shifts_left))
    return false;

  const std::vector<int64_t> biases = biases_of(graph, op);
  const std::vector<double> magnitudes = weight_magnitudes(graph, op, params.weight_zero_point);
  const int32_t input = reach(graph.input(op), params.input_zero_point);
  for (size_t c = 0; c < biases.size(); ++c) {
    if (wraps(magnitudes[c] * input + std::abs(biases[c]), params.multipliers[c])) return true;
  }
  return false;
}

// `combine` bounds the number that is scaled, given the operands' largest distances from zero.
template <typename Combine>
bool binary_can_wrap(const Graph& graph, const Operator& op, const Combine& combine) {
  const BinaryParams params = binary_params(graph, op);
  const int32_t a = reach(graph.input(op, 0), params.left.zero_point);
  const int32_t b = reach(graph.input(op, 1), params.right.zero_point);
  return wraps(combine(params, a, b), params.output_multiplier);
}

double largest_sum(const BinaryParams& params, int32_t a, int32_t b) {
  return params.left.scaled(a) + params.right.scaled(b);
}

double largest_square(const BinaryParams& params, int32_t a, int32_t b) {
  return largest_sum(params, a, b) * largest_sum(params, a, b);
}

double largest_product(const BinaryParams& /*params*/, int32_t a, int32_t b) { return a * b; }

bool reduction_can_wrap(const Graph& graph, const Operator& op) {
  const SumParams params = sum_params(graph, op);
  return wraps(static_cast<double>(params.count) * reach(graph.input(op), params.input_zero_point),
               params.multiplier);
}

}  // namespace

Scaling scaling_of(Multiplier multiplier) {
  SYSTOLIX_CHECK(multiplier.mantissa >= 0);
  // Any larger multiplier saturates every sum but zero, too.
  return {multiplier.mantissa, std::max(31 - multiplier.shift, 0)};
}

std::optional<std::vector<Scaling>> product_scalings(const ProductParams& params) {
  const bool uniform =
      std::ranges::adjacent_find(params.scales, std::not_equal_to{}) == params.scales.end();
  std::vector<Scaling> scalings(uniform ? 1 : params.scales.size());
  for (size_t channel = 0; channel < scalings.size(); ++channel) {
    const std::optional<Scaling> scaling = params.rounding == Rounding::kLitert
                                               ? litert_scaling(params, channel)
                                               : scaling_of(params.multipliers[channel]);
    if (!scaling) return std::nullopt;
    scalings[channel] = *scaling;
  }
  return scalings;
}

OutputStage product_stage(const Graph& graph, const Operator& op, const ProductParams& params) {
  OutputStage stage;
  const std::vector<int64_t> biases = biases_of(graph, op);
  stage.biases.assign(biases.begin(), biases.end());
  stage.scalings = product_scalings(params).value();
  stage.finish = finish_of(graph.output(op), params.output_zero_point, params.range);
  if (params.rounding == Rounding::kLitert) stage.finish.rounding = isa::Rounding::kOnce;
  return stage;
}

bool can_wrap_in_tflite(const Graph& graph, const Operator& op) {
  switch (op.kind) {
    case OpKind::kConv2d:
    case OpKind::kDepthwiseConv2d:
    case OpKind::kTransposeConv:
    case OpKind::kFullyConnected:
    case OpKind::kBatchMatMul:
      return product_can_wrap(graph, op);
    case OpKind::kAdd:
    case OpKind::kSub:
      return binary_can_wrap(graph, op, largest_sum);
    case OpKind::kSquaredDifference:
      return binary_can_wrap(graph, op, largest_square);
    case OpKind::kMul:
    case OpKind::kPrelu:
      return binary_can_wrap(graph, op, largest_product);
    case OpKind::kMean:
    case OpKind::kSum:
      return reduction_can_wrap(graph, op);
    default:
      fail_internal("{} has no bound on its sums", name_of(op.kind));
  }
}

}  // namespace systolix
