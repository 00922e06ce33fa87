// Makers of elementwise operators, reductions and host steps.
#include <algorithm>

#include "core/ir/quantized.h"
#include "core/ir/shapes.h"
#include "verify/random/makers.h"

namespace systolix::random_graphs {
namespace {

using enum OpKind;

// `shape` with some axes of extent 1, and perhaps without its first axes.
Shape narrowed(Dice& dice, Shape shape) {
  if (dice.one_in(3)) return {shape.back()};
  for (int32_t& extent : shape) extent = dice.one_in(2) ? 1 : extent;
  if (dice.one_in(3)) shape.erase(shape.begin(), shape.begin() + dice.below(shape.size() + 1));
  return shape;
}

bool broadcasts(const Shape& a, const Shape& b) {
  const auto [in_a, in_b] = std::mismatch(a.rbegin(), a.rend(), b.rbegin(), b.rend(),
                                          [](int x, int y) { return x == y || x == 1 || y == 1; });
  return in_a == a.rend() || in_b == b.rend();
}

// A second operand for `first`.
TensorId partner(Builder& builder, TensorId first) {
  Dice& dice = builder.dice();
  const Tensor model = builder.tensor(first);
  if (dice.one_in(2)) {
    std::vector<TensorId> candidates = builder.operands();
    std::erase_if(candidates, [&](TensorId id) {
      return builder.tensor(id).type != model.type || !broadcasts(builder.shape(id), model.shape);
    });
    return dice.of(candidates);
  }
  Shape shape = dice.one_in(3) ? model.shape : narrowed(dice, model.shape);
  for (size_t axis = 1; axis <= shape.size(); ++axis) {
    if (*(model.shape.end() - axis) == 1 && dice.one_in(4))
      *(shape.end() - axis) = dice.any_size(9);
  }
  const Quantization quantization =
      dice.one_in(4) ? model.quantization : builder.any_quantization(model.type);
  return dice.one_in(3) ? builder.input(model.type, shape, quantization)
                        : builder.constant(model.type, shape, quantization);
}

}  // namespace

TensorId add_scalar(Builder& builder, DataType type, float positive) {
  const Range range = range_of(type);
  return builder.constant({{},
                           type,
                           {},
                           {{positive / 255}, {range.min}},
                           Bytes(std::vector{static_cast<uint8_t>(range.max)})});
}

TensorId add_arithmetic(Builder& builder, OpKind kind, TensorId a, TensorId b,
                        Activation activation) {
  const Tensor left = builder.tensor(a);
  const Tensor right = builder.tensor(b);
  const Shape shape = broadcast_shapes(left.shape, right.shape);
  const Operator op = operation(kind, {a, b}, {}, activation);
  if (kind == kMaximum || kind == kMinimum) return builder.add_alike(op, shape);
  const float larger = std::max(left.scale(), right.scale());
  const float step = kind == kMul                 ? 256 * left.scale() * right.scale()
                     : kind == kSquaredDifference ? 512 * larger * larger
                                                  : 4 * larger;
  return builder.add_fitted(op, shape, left.type, step);
}

void add_binary(Builder& builder, OpKind kind, TensorId a, TensorId b) {
  Dice& dice = builder.dice();
  if (kind != kPrelu && dice.one_in(2)) std::swap(a, b);
  const bool fuses = kind == kAdd || kind == kSub || kind == kMul;
  add_arithmetic(builder, kind, a, b, fuses ? any_activation(dice) : Activation::kNone);
}

TensorId add_fixed(Builder& builder, Operator op, float scale, int zero_above_least) {
  Tensor result = builder.tensor(op.inputs[0]);
  result.quantization = {{scale}, {range_of(result.type).min + zero_above_least}};
  return builder.add(std::move(op), {result})[0];
}

TensorId add_reduction(Builder& builder, OpKind kind, TensorId data,
                       const std::vector<int32_t>& axes, bool keeps_axes) {
  const Tensor input = builder.tensor(data);
  Shape shape;
  for (int axis = 0; axis < input.rank(); ++axis) {
    const bool is_reduced = std::ranges::binary_search(axes, axis);
    if (!is_reduced || keeps_axes) shape.push_back(is_reduced ? 1 : input.shape[axis]);
  }
  need(!shape.empty());
  const Operator op = operation(kind, {data}, Axes{axes});
  if (kind == kReduceMax || kind == kReduceMin || (kind == kMean && builder.dice().one_in(3))) {
    return builder.add_alike(op, shape);
  }
  const int64_t terms = kind == kSum ? input.elements() / element_count(shape) : 1;
  return builder.add_fitted(op, shape, input.type, 2 * input.scale() * static_cast<float>(terms));
}

Activation any_activation(Dice& dice) {
  constexpr Activation kNone = Activation::kNone;
  return dice.of({kNone, kNone, kNone, kNone, Activation::kRelu, Activation::kRelu,
                  Activation::kRelu6, Activation::kReluN1To1});
}

TensorId sibling(Builder& builder, TensorId model, const Shape& shape) {
  Dice& dice = builder.dice();
  const Tensor wanted = builder.tensor(model);
  std::vector<TensorId> candidates = builder.operands();
  std::erase_if(candidates, [&](TensorId id) {
    return builder.tensor(id).type != wanted.type || builder.shape(id) != shape;
  });
  if (candidates.empty() || dice.one_in(4)) {
    return dice.one_in(2) ? builder.input(wanted.type, shape, wanted.quantization)
                          : builder.constant(wanted.type, shape, wanted.quantization);
  }
  const TensorId found = dice.of(candidates);
  if (builder.tensor(found).quantization == wanted.quantization) return found;
  return builder.add(operation(kQuantize, {found}),
                     {{{}, wanted.type, shape, wanted.quantization, {}}})[0];
}

void make_lookup(Builder& builder) {
  Dice& dice = builder.dice();
  const TensorId data = builder.pick();
  const Tensor input = builder.tensor(data);
  const OpKind kind =
      dice.one_in(2) ? dice.of({kQuantize, kQuantize, kRelu, kRelu6, kLogistic, kTanh, kHardSwish})
                     : dice.of({kReluN1To1, kRelu0To1, kLeakyRelu, kElu, kGelu, kExp, kLog, kSqrt,
                                kRsqrt, kAbs, kNeg, kSquare, kSin, kCos, kFloor, kCeil, kRound});
  Operator op = operation(kind, {data});
  if (kind == kLeakyRelu) op.options = LeakyReluOptions{dice.real(0, 1)};
  if (kind == kGelu) op.options = GeluOptions{dice.one_in(2)};
  if (kind == kLogistic) {
    add_fixed(builder, op, 1.0F / 256, 0);
  } else if (kind == kTanh) {
    add_fixed(builder, op, 1.0F / 128, 128);
  } else if (kind == kLog || kind == kRsqrt) {  // which saturate at 0 under any scale
    add_fixed(builder, op, 1.0F / 32, kind == kLog ? 160 : 0);
  } else {
    const DataType type =
        kind == kQuantize ? dice.of({DataType::kInt8, DataType::kUint8}) : input.type;
    builder.add_fitted(op, input.shape, type, 2 * input.scale());
  }
}

void make_binary(Builder& builder) {
  const TensorId first = builder.pick();
  const TensorId second = partner(builder, first);
  add_binary(builder,
             builder.dice().of(
                 {kAdd, kAdd, kSub, kMul, kMul, kMaximum, kMinimum, kSquaredDifference, kPrelu}),
             first, second);
}

void make_residual(Builder& builder) {
  Dice& dice = builder.dice();
  const TensorId start = builder.pick_image();
  const int channels = builder.shape(start)[3];
  const int inner = dice.of({channels, 2 * channels, dice.any_size(48)});
  TensorId path = start;
  for (int layers = dice.below(3); layers > 0; --layers) {
    path = convolve_in_place(builder, path, inner);
  }
  add_binary(builder, kAdd, start, convolve_in_place(builder, path, channels));
}

// Squeeze and excitation.
void make_gate(Builder& builder) {
  const TensorId image = builder.pick_image();
  const TensorId mean = add_reduction(builder, kMean, image, {1, 2}, true);
  const TensorId mixed = convolve_in_place(builder, mean, builder.shape(image)[3]);
  add_binary(builder, kMul, image,
             add_fixed(builder, operation(kLogistic, {mixed}), 1.0F / 256, 0));
}

void make_add_n(Builder& builder) {
  std::vector inputs{builder.pick()};
  const Tensor first = builder.tensor(inputs[0]);
  for (int more = builder.dice().between(1, 4); more > 0; --more) {
    inputs.push_back(sibling(builder, inputs[0], first.shape));
  }
  builder.add_fitted(operation(kAddN, inputs), first.shape, first.type, 8 * first.scale());
}

void make_reduction(Builder& builder) {
  Dice& dice = builder.dice();
  const TensorId data = builder.pick();
  const int rank = builder.tensor(data).rank();
  const std::vector<int32_t> axes =
      rank == 4 && dice.one_in(3) ? std::vector{1, 2} : some_axes(dice, rank);
  const OpKind kind = dice.of({kMean, kMean, kSum, kReduceMax, kReduceMin});
  add_reduction(builder, kind, data, axes, dice.one_in(2));
}

// An island of floats. One of NEG becomes a table, and the other stays on every target's host.
void make_host_step(Builder& builder) {
  const TensorId data = builder.pick();
  const Tensor input = builder.tensor(data);
  const Tensor real{{}, DataType::kFloat32, input.shape, {}, {}};
  const TensorId island = builder.add(operation(kDequantize, {data}), {real})[0];
  const Operator op = builder.dice().one_in(4) ? operation(kNeg, {island})
                                               : operation(kLocalResponseNormalization, {island},
                                                           ResponseNormOptions{2, 1, 0.1F, 0.5F});
  const TensorId result = builder.add(op, {real})[0];
  builder.add_fitted(operation(kQuantize, {result}), input.shape, input.type, 3 * input.scale());
}

}  // namespace systolix::random_graphs
