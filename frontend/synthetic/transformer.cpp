#include "frontend/synthetic/transformer.h"

#include <algorithm>
#include <cmath>

#include "core/ir/shapes.h"

namespace systolix {
namespace {

using enum OpKind;
using Layer = SyntheticBuilder::Layer;

// Of attention's scaled scores. Flatter ones would round most of a long row's softmax to 0.
constexpr float kScoreSize = 2;

// About the sum of the squares of a softmax of such scores.
float softmax_energy(int32_t length) {
  return std::min(1.0F, 1.4F / std::sqrt(static_cast<float>(length)));
}

TensorId reshape(SyntheticBuilder& builder, const Layer& layer, const Shape& shape) {
  return builder.append(layer, kReshape, {}, {}, shape, builder.spread(layer.input));
}

TensorId transpose(SyntheticBuilder& builder, const Layer& layer,
                   const std::vector<int32_t>& order) {
  return builder.append(layer, kTranspose, {}, Axes{order},
                        permuted(builder.shape(layer.input), order), builder.spread(layer.input));
}

TensorId matmul(SyntheticBuilder& builder, const Layer& layer, TensorId right, float size) {
  Shape shape = builder.shape(layer.input);
  shape.back() = builder.shape(right).back();
  return builder.append(layer, kBatchMatMul, {right}, MatMulOptions(), shape, around_zero(size));
}

TensorId row_mean(SyntheticBuilder& builder, const Layer& layer, const Spread& spread) {
  Shape shape = builder.shape(layer.input);
  shape.back() = 1;
  const auto last_axis = static_cast<int32_t>(shape.size() - 1);
  return builder.append(layer, kMean, {}, Axes{{last_axis}}, shape, spread);
}

}  // namespace

TensorId add_tokens(SyntheticBuilder& builder, const Layer& layer) {
  const Shape image = builder.image_shape(layer.input);
  return reshape(builder, layer, {image[0], image[1] * image[2], image[3]});
}

TensorId add_attention(SyntheticBuilder& builder, const Layer& layer, int32_t heads,
                       std::optional<int32_t> head_size) {
  const Shape shape = builder.shape(layer.input);
  require(shape.size() == 3, "needs an input of [batch, tokens, width], not {}{}", to_string(shape),
          shape.size() == 4 ? "; put {type: tokens} before it" : "");
  const int32_t batch = shape[0], tokens = shape[1], width = shape[2];
  require(head_size || width % heads == 0,
          "needs a head_size, since {} heads do not divide the width of {}", heads, width);
  const int32_t depth = head_size.value_or(width / heads);
  const int32_t units = checked_extent(int64_t{heads} * depth);

  const std::vector<int32_t> heads_first{0, 2, 1, 3};
  const auto project = [&](const char* name, float gain, const std::vector<int32_t>& order) {
    const TensorId whole = builder.token_dense(layer.part(name, layer.input), units, gain);
    const TensorId split = reshape(builder, layer.part(name, whole), {batch, tokens, heads, depth});
    return transpose(builder, layer.part(name, split), order);
  };
  const float size = builder.spread(layer.input).size;
  const float gain = std::sqrt(kScoreSize) / size;
  const TensorId query = project("query", gain, heads_first);
  const TensorId key = project("key", gain, {0, 2, 3, 1});

  const float root = std::sqrt(static_cast<float>(depth));
  const TensorId scores = matmul(builder, layer.part("scores", query), key, kScoreSize * root);
  const TensorId scaled = builder.binary(layer.part("scaled", scores), kMul,
                                         builder.scalar(1 / root), around_zero(kScoreSize));
  const TensorId shares = add_softmax(builder, layer.part("shares", scaled));

  // Averaging shrinks what tells the tokens apart, but not what they have in common.
  constexpr float kCommonEnergy = 0.15F;
  const TensorId value = project("value", 1, heads_first);
  const TensorId mixed = matmul(builder, layer.part("mixed", shares), value,
                                size * std::sqrt(softmax_energy(tokens) + kCommonEnergy));
  const TensorId by_token = transpose(builder, layer.part("mixed", mixed), heads_first);
  const TensorId joined = reshape(builder, layer.part("mixed", by_token), {batch, tokens, units});
  // Added at full strength, a few blocks' averages would make all tokens alike.
  constexpr float kResultGain = 0.3F;
  return builder.token_dense({layer.name, joined}, width, kResultGain);
}

TensorId add_layer_norm(SyntheticBuilder& builder, const Layer& layer) {
  const TensorId x = layer.input;
  const int32_t width = builder.shape(x).back();
  const float size = builder.spread(x).size;
  const float energy = size * size;
  const Spread variances{energy, covering(0, 3 * energy)};
  const Spread inverses{1 / size, covering(0, 3 / size)};

  // After a ReLU the mean is over half the size, however wide the row is.
  const float mean_size = size * std::max(0.25F, 1 / std::sqrt(static_cast<float>(width)));
  const TensorId mean = row_mean(builder, layer.part("mean", x), around_zero(mean_size));
  const TensorId squares = builder.binary(layer.part("squares", x), kSquaredDifference, mean,
                                          {energy, covering(0, 12 * energy)});
  const TensorId variance = row_mean(builder, layer.part("variance", squares), variances);
  constexpr float kEpsilon = 1e-3F;  // Keras's
  const TensorId padded =
      builder.binary(layer.part("epsilon", variance), kAdd, builder.scalar(kEpsilon), variances);
  const TensorId inverse = builder.append(layer.part("inverse", padded), kRsqrt, {}, {},
                                          builder.shape(padded), inverses);

  const TensorId gamma = builder.weights(layer.name + "/gamma", {width}, covering(0, 1.75F));
  const TensorId factor = builder.binary(layer.part("factor", inverse), kMul, gamma, inverses);
  const TensorId centred = builder.binary(layer.part("centred", x), kSub, mean, around_zero(size));
  const TensorId scaled =
      builder.binary(layer.part("scaled", centred), kMul, factor, around_zero(1));
  const TensorId beta = builder.weights(layer.name + "/beta", {width}, covering(-0.2F, 0.2F));
  return builder.binary({layer.name, scaled}, kAdd, beta, around_zero(1));
}

TensorId add_softmax(SyntheticBuilder& builder, const Layer& layer) {
  const Shape shape = builder.shape(layer.input);
  const float size = std::sqrt(softmax_energy(shape.back()) / static_cast<float>(shape.back()));
  return builder.append(layer, kSoftmax, {}, SoftmaxOptions(), shape,
                        {size, {{1.0F / 256}, {-128}}});
}

TensorId add_gelu(SyntheticBuilder& builder, const Layer& layer) {
  constexpr float kLeast = -0.25F;  // with room, since many results lie near the minimum of -0.17
  const float size = builder.spread(layer.input).size;
  return builder.append(layer, kGelu, {}, GeluOptions(), builder.shape(layer.input),
                        {0.65F * size, covering(kLeast, 4 * size)});
}

}  // namespace systolix
