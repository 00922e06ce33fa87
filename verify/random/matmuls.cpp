// Makers of BATCH_MATMUL, alone and in attention.
#include <algorithm>
#include <cmath>

#include "core/ir/shapes.h"
#include "verify/random/makers.h"

namespace systolix::random_graphs {
namespace {

using enum OpKind;

TensorId add_matmul(Builder& builder, TensorId left, TensorId right, MatMulOptions options) {
  const Tensor a = builder.tensor(left);
  const Tensor b = builder.tensor(right);
  Shape output =
      broadcast_shapes({a.shape.begin(), a.shape.end() - 2}, {b.shape.begin(), b.shape.end() - 2});
  output.push_back(a.shape.end()[options.transpose_left ? -1 : -2]);
  output.push_back(b.shape.end()[options.transpose_right ? -2 : -1]);
  const int depth = a.shape.end()[options.transpose_left ? -2 : -1];
  builder.afford(element_count(output) * depth);
  const float step = a.scale() * b.scale() * 128 * static_cast<float>(depth);
  return builder.add_fitted(operation(kBatchMatMul, {left, right}, options), output, a.type, step);
}

// Batch axes that broadcast with those of `matrices`, in either direction.
Shape any_batches(Dice& dice, const Shape& matrices) {
  Shape batches(matrices.begin(), matrices.end() - 2);
  if (dice.one_in(3)) return batches;
  if (dice.one_in(4)) return {};
  if (batches.size() < 2) batches.insert(batches.begin(), 1);
  for (int32_t& extent : batches) {
    if (dice.one_in(2)) extent = extent == 1 ? dice.between(2, 3) : 1;
  }
  return batches;
}

void multiply_with_another(Builder& builder, Weights weights) {
  Dice& dice = builder.dice();
  const TensorId data = builder.pick();
  const Tensor first = builder.tensor(data);
  need(first.rank() >= 2);
  const MatMulOptions options{dice.one_in(2), dice.one_in(2)};
  const bool is_left = !dice.one_in(3);
  const bool depth_is_last = is_left ? !options.transpose_left : options.transpose_right;
  const int depth = first.shape.end()[depth_is_last ? -1 : -2];
  const int added = any_channels(builder);

  Shape shape = any_batches(dice, first.shape);
  const bool other_depth_is_last = is_left ? options.transpose_right : !options.transpose_left;
  shape.push_back(other_depth_is_last ? added : depth);
  shape.push_back(other_depth_is_last ? depth : added);
  builder.afford(element_count(shape));
  const TensorId other =
      weights == Weights::kComputed
          ? computed(builder, first.type, shape)
          : builder.constant(first.type, shape, builder.any_quantization(first.type));
  add_matmul(builder, is_left ? data : other, is_left ? other : data, options);
}

}  // namespace

void make_matmul(Builder& builder) { multiply_with_another(builder, Weights::kConstant); }

void make_computed_matmul(Builder& builder) { multiply_with_another(builder, Weights::kComputed); }

void make_attention(Builder& builder) {
  Dice& dice = builder.dice();
  const int batch = dice.one_in(6) ? 2 : 1;
  const int heads = dice.between(1, 4);
  const int head_size = dice.one_in(2) ? 8 * dice.any_size(8) : dice.any_size(40);
  const int most_tokens = 2 + static_cast<int>(std::sqrt(2 * builder.budget() / (batch * heads)));
  const int tokens = dice.between(2, most_tokens);
  const DataType type = builder.tensor(builder.pick()).type;
  const TensorId data = computed(builder, type, {batch, tokens, dice.between(2, 24)});

  // Converters leave a transposition to the product's options, or do it beforehand.
  const auto project = [&](bool tokens_last) {
    const TensorId whole = project_rows(builder, data, heads * head_size);
    const TensorId split =
        builder.add_alike(operation(kReshape, {whole}), {batch, tokens, heads, head_size});
    return add_transpose(builder, split, tokens_last ? Shape{0, 2, 3, 1} : Shape{0, 2, 1, 3});
  };
  const MatMulOptions scoring{dice.one_in(4), dice.one_in(2)};
  const TensorId query = project(scoring.transpose_left);
  const TensorId key = project(!scoring.transpose_right);
  TensorId scores = add_matmul(builder, query, key, scoring);
  if (dice.one_in(2)) {
    const float factor = 1 / std::sqrt(static_cast<float>(head_size));
    scores = add_arithmetic(builder, kMul, scores, add_scalar(builder, type, factor));
  }
  const TensorId shares = add_softmax(builder, scores);
  const MatMulOptions mixing{false, dice.one_in(4)};
  const TensorId mixed = add_matmul(builder, shares, project(mixing.transpose_right), mixing);
  builder.add_alike(operation(kReshape, {add_transpose(builder, mixed, {0, 2, 1, 3})}),
                    {batch, tokens, heads * head_size});
}

}  // namespace systolix::random_graphs
