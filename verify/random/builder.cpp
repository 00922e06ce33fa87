#include "verify/random/builder.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/ir/quantized.h"
#include "core/support/error.h"
#include "kernels/evaluate.h"
#include "verify/random/graph.h"

namespace systolix::random_graphs {
namespace {

constexpr int kMostZooms = 8;

// Most graphs outgrow a small scratchpad, and a few a middling one.
int any_budget(Dice& dice) {
  if (dice.one_in(4)) return dice.any_size(256);
  return dice.one_in(24) ? dice.between(1 << 15, 1 << 17) : 128 * dice.any_size(256);
}

Range extent_of(const Value& value) {
  Range extent{255, -128};
  for (const uint8_t byte : value.bytes) {
    const int32_t number = decode_byte(value.type, byte);
    extent = {std::min(extent.min, number), std::max(extent.max, number)};
  }
  return extent;
}

// Whether wrong arithmetic or addressing would likely go unseen in a value: it has few different
// bytes, or is mostly one that does not stand for zero, as a saturated value is.
bool is_dull(const Tensor& tensor, const Value& value) {
  if (!is_8bit(value.type) || value.bytes.size() < 8) return false;
  std::array<size_t, 256> counts{};
  for (const uint8_t byte : value.bytes) ++counts[byte];
  if (std::ranges::count(counts, 0) > 256 - 3) return true;
  counts[static_cast<uint8_t>(tensor.zero_point())] = 0;
  return 2 * std::ranges::max(counts) > value.bytes.size();
}

}  // namespace

Operator operation(OpKind kind, std::vector<TensorId> inputs, Options options,
                   Activation activation) {
  return {kind, std::move(inputs), {}, std::move(options), activation};
}

Builder::Builder(uint32_t seed)
    : seed_(seed),
      dice_(seed),
      budget_(any_budget(dice_)),
      is_dyadic_(dice_.one_in(4)),
      is_wild_(dice_.one_in(5)) {}

bool Builder::is_extreme() { return is_wild_ && dice_.one_in(3); }

void Builder::afford(int64_t operations) const { need(operations <= 4096 + int64_t{budget_} * 96); }

bool Builder::attempt(void (*maker)(Builder&)) {
  const size_t tensors = graph_.tensors.size();
  const size_t operators = graph_.operators.size();
  const size_t inputs = graph_.inputs.size();
  try {
    maker(*this);
    return true;
  } catch (const Misfit&) {
    graph_.tensors.resize(tensors);
    values_.resize(tensors);
    graph_.operators.resize(operators);
    graph_.inputs.resize(inputs);
    return false;
  }
}

Graph Builder::finish() && {
  const std::vector<TensorUse> uses = find_uses(graph_);
  for (TensorId id = 0; id < std::ssize(uses); ++id) {
    const bool is_leaf = uses[id].consumers.empty();
    if (uses[id].producer && (is_leaf || dice_.one_in(16))) graph_.outputs.push_back({id, {}});
  }
  if (dice_.one_in(64)) graph_.outputs.push_back({dice_.of(operands()), {}});
  dice_.shuffle(graph_.outputs);
  return std::move(graph_);
}

std::vector<TensorId> Builder::operands() const {
  std::vector<TensorId> ids;
  for (TensorId id = 0; id < std::ssize(graph_.tensors); ++id) {
    const Tensor& candidate = graph_.tensors[id];
    if (is_8bit(candidate.type) && !candidate.is_constant() && candidate.rank() > 0)
      ids.push_back(id);
  }
  return ids;
}

TensorId Builder::pick() {
  const std::vector<TensorId> ids = operands();
  return dice_.one_in(4) ? dice_.of(ids) : ids.back();
}

TensorId Builder::pick_image() {
  const TensorId id = pick();
  if (graph_.tensors[id].rank() == 4) return id;
  const auto elements = static_cast<int>(graph_.tensors[id].elements());
  return add_alike(operation(OpKind::kReshape, {id}), shape_of_size(elements, 4));
}

Shape Builder::shape_of_size(int elements, int rank) {
  Shape extents(rank, 1);
  // Most tensors have one batch.
  const int first = rank > 1 && !dice_.one_in(4) ? 1 : 0;
  for (int axis = rank - 1; axis > first; --axis) {
    elements /= extents[axis] = dice_.divisor_of(elements);
  }
  extents[first] = elements;
  return extents;
}

float Builder::styled(float scale) const {
  return is_dyadic_ ? std::ldexp(1.0F, std::ilogb(scale * 1.5F)) : scale;
}

float Builder::any_scale() {
  const int exponent = dice_.between(-8, -4);
  return styled(std::ldexp(dice_.real(1, 2), exponent));
}

Quantization Builder::any_quantization(DataType type) {
  const int offset = dice_.of({0, 128, dice_.between(96, 160), dice_.between(0, 255)});
  return {{any_scale()}, {range_of(type).min + offset}};
}

TensorId Builder::add_tensor(Tensor tensor) {
  tensor.name = fmt::format("t{}", graph_.tensors.size());
  values_.push_back(tensor.is_constant() ? tensor.value() : Value());
  return graph_.add_tensor(std::move(tensor));
}

TensorId Builder::input(DataType type, Shape shape, Quantization quantization) {
  const TensorId id = add_tensor({{}, type, std::move(shape), std::move(quantization), {}});
  graph_.inputs.push_back({id, {}});
  values_[id] = random_inputs(graph_, seed_).back();
  return id;
}

TensorId Builder::constant(Tensor tensor) { return add_tensor(std::move(tensor)); }

TensorId Builder::constant(DataType type, Shape shape, Quantization quantization) {
  std::vector<uint8_t> bytes(element_count(shape));
  for (uint8_t& byte : bytes) byte = dice_.below(256);
  return constant({{}, type, std::move(shape), std::move(quantization), Bytes(std::move(bytes))});
}

TensorId Builder::integers(Shape shape, std::vector<int32_t> elements) {
  return constant({{}, DataType::kInt32, std::move(shape), {}, Bytes(std::move(elements))});
}

void Builder::append(Operator& op, std::vector<Tensor> results) {
  for (Tensor& result : results) {
    need(result.elements() > 0 && result.elements() <= 64 + 3 * budget_);
    op.outputs.push_back(add_tensor(std::move(result)));
  }
  op.origin = static_cast<int32_t>(graph_.operators.size());
  graph_.operators.push_back(op);
}

void Builder::evaluate_last() {
  const Operator& op = graph_.operators.back();
  std::vector<Value> inputs;
  inputs.reserve(op.inputs.size());
  for (const TensorId id : op.inputs) inputs.push_back(values_[id]);
  std::vector<Value> results = evaluate(graph_, op, inputs);
  for (size_t i = 0; i < results.size(); ++i) values_[op.outputs[i]] = std::move(results[i]);
}

std::vector<TensorId> Builder::add(Operator op, std::vector<Tensor> results) {
  append(op, std::move(results));
  evaluate_last();
  for (const TensorId id : op.outputs) need(!is_dull(graph_.tensors[id], values_[id]));
  return op.outputs;
}

TensorId Builder::add_alike(Operator op, Shape shape) {
  const Tensor first = graph_.input(op);
  return add(std::move(op), {{{}, first.type, std::move(shape), first.quantization, {}}})[0];
}

TensorId Builder::add_fitted(Operator op, Shape shape, DataType type, float step) {
  append(op, {{{}, type, std::move(shape), {{step}, {range_of(type).min + 128}}, {}}});
  const TensorId id = op.outputs[0];
  fit_quantization(id);
  evaluate_last();
  need(!is_dull(graph_.tensors[id], values_[id]));
  return id;
}

void Builder::requantize_last(Quantization quantization) {
  const TensorId id = graph_.operators.back().outputs[0];
  const float ratio = quantization.scales[0] / graph_.tensors[id].scale();
  need(ratio > 0.4F && ratio < 8);
  graph_.tensors[id].quantization = std::move(quantization);
  evaluate_last();
  need(!is_dull(graph_.tensors[id], values_[id]));
}

// Zooms until the values fill a good part of the range without touching its ends, and then takes
// about their extent, so that a few of many may saturate.
void Builder::fit_quantization(TensorId id) {
  Tensor& result = graph_.tensors[id];
  float& scale = result.quantization.scales[0];
  int32_t& zero_point = result.quantization.zero_points[0];
  const Range range = range_of(result.type);
  for (int zoom = 0; zoom < kMostZooms; ++zoom) {
    need(scale > 1e-6F && scale < 1e4F);
    evaluate_last();
    const Range extent = extent_of(values_[id]);
    const int below = std::max(zero_point - extent.min, 0);
    const int above = std::max(extent.max - zero_point, 0);
    if (extent.min == range.min || extent.max == range.max) {
      scale *= 6;
    } else if (below + above < 12) {
      need(below + above > 0 || zoom < 2);
      scale /= 8;
    } else {
      const float room = result.elements() < 16 ? dice_.real(1.5F, 3) : dice_.real(0.8F, 1.25F);
      scale = styled(scale * static_cast<float>(below + above) / 255 * room);
      const int nudge = dice_.one_in(4) ? dice_.between(-40, 40) : 0;
      zero_point = range.clamp(range.min + 255 * below / (below + above) + nudge);
      return;
    }
  }
  throw Misfit();
}

}  // namespace systolix::random_graphs
