// Makers of operators that work along an axis: normalisations, positions of extremes, and a row's
// statistics with what is done with them.
#include <algorithm>
#include <cmath>
#include <utility>

#include "core/ir/quantized.h"
#include "verify/random/makers.h"

namespace systolix::random_graphs {
namespace {

using enum OpKind;

constexpr int kLongestRow = 4095;
constexpr int kMostRows = 1023;

// An operand as it is, or cut into other rows, or a new input. Operands alone would seldom have
// long rows.
TensorId pick_rows(Builder& builder) {
  Dice& dice = builder.dice();
  const TensorId data = builder.pick();
  const Tensor picked = builder.tensor(data);
  if (dice.one_in(3)) return data;
  if (dice.one_in(2)) {
    const auto elements = static_cast<int>(picked.elements());
    const int length = dice.divisor_of(elements);
    return builder.add_alike(operation(kReshape, {data}), {elements / length, length});
  }
  const int most = 3 * builder.budget();
  const int length =
      std::min(most, dice.one_in(2) ? dice.between(1, kLongestRow) : dice.any_size(256));
  const int rows = dice.any_size(std::min(kMostRows, most / length));
  return builder.input(picked.type, {rows, length}, builder.any_quantization(picked.type));
}

TensorId add_row_reduction(Builder& builder, OpKind kind, TensorId data) {
  return add_reduction(builder, kind, data, {builder.tensor(data).rank() - 1}, true);
}

}  // namespace

TensorId add_softmax(Builder& builder, TensorId data) {
  Dice& dice = builder.dice();
  // With a beta of 1, most results of a long row would round to 0.
  const float steep = dice.real(0.05F, 2) / builder.tensor(data).scale();
  const SoftmaxOptions options{dice.one_in(2) ? 1 : steep};
  return add_fixed(builder, operation(kSoftmax, {data}, options), 1.0F / 256, 0);
}

void make_softmax(Builder& builder) {
  Dice& dice = builder.dice();
  const DataType type = builder.tensor(builder.pick()).type;
  // Rows of one element give a constant, which passes as not dull only if it is small.
  add_softmax(builder, dice.one_in(12) ? computed(builder, type, {dice.between(1, 7), 1})
                                       : pick_rows(builder));
}

void make_log_softmax(Builder& builder) {
  add_fixed(builder, operation(kLogSoftmax, {pick_rows(builder)}), 16.0F / 256, 255);
}

void make_l2_normalization(Builder& builder) {
  add_fixed(builder, operation(kL2Normalization, {pick_rows(builder)}), 1.0F / 128, 128);
}

void make_arg_extreme(Builder& builder) {
  Dice& dice = builder.dice();
  TensorId data = dice.one_in(3) ? pick_rows(builder) : builder.pick();
  Tensor input = builder.tensor(data);
  if (dice.one_in(3)) {  // few levels, so that short rows have ties too
    input.quantization.scales[0] *= 32;
    data = builder.add(operation(kQuantize, {data}), {input})[0];
  }
  const int axis = dice.below(input.rank());
  need(input.shape[axis] > 1 || dice.one_in(8));
  input.shape.erase(input.shape.begin() + axis);
  const OpKind kind = dice.of({kArgMax, kArgMin});
  const DataType type = dice.of({DataType::kInt32, DataType::kInt64});
  builder.add(operation(kind, {data}, Axis{axis}), {{{}, type, input.shape, {}, {}}});
}

// Rows with one number for each: their own mean or extreme, or another tensor's.
void make_row_arithmetic(Builder& builder) {
  Dice& dice = builder.dice();
  const TensorId data = pick_rows(builder);
  Shape column = builder.shape(data);
  need(std::exchange(column.back(), 1) > 1);
  const TensorId numbers =
      dice.one_in(4) ? sibling(builder, data, column)
                     : add_row_reduction(builder, dice.of({kMean, kReduceMax, kReduceMin}), data);
  for (int uses = dice.between(1, 3); uses > 0; --uses) {
    const OpKind kind = dice.one_in(6) ? dice.of({kMaximum, kMinimum})
                                       : dice.of({kAdd, kSub, kMul, kSquaredDifference});
    add_binary(builder, kind, data, numbers);
  }
}

// As TensorFlow's converter spells it.
void make_layer_norm(Builder& builder) {
  Dice& dice = builder.dice();
  const TensorId data = pick_rows(builder);
  const Tensor input = builder.tensor(data);
  need(input.shape.back() > 1);
  const auto for_each_channel = [&] {
    return builder.constant(input.type, {input.shape.back()}, builder.any_quantization(input.type));
  };

  const TensorId mean = add_row_reduction(builder, kMean, data);
  const TensorId squares = add_arithmetic(builder, kSquaredDifference, data, mean);
  const TensorId variance = add_row_reduction(builder, kMean, squares);
  const float step = builder.tensor(variance).scale();
  const TensorId epsilon = add_scalar(builder, input.type, step * dice.of({0.01F, 0.7F, 3.0F}));
  const TensorId padded =
      builder.add_alike(operation(kAdd, {variance, epsilon}), builder.shape(variance));
  // Only a variance of under 16 steps saturates.
  const TensorId inverse =
      add_fixed(builder, operation(kRsqrt, {padded}), 1 / std::sqrt(16 * step) / 255, 0);
  const TensorId factor = add_arithmetic(builder, kMul, inverse, for_each_channel());
  const TensorId centred = add_arithmetic(builder, kSub, data, mean);
  const TensorId scaled = add_arithmetic(builder, kMul, centred, factor);
  add_arithmetic(builder, kAdd, scaled, for_each_channel());
}

}  // namespace systolix::random_graphs
