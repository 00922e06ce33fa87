// The layers of a transformer, in the operators that TensorFlow's converter writes for Keras's.
#pragma once

#include "frontend/synthetic/builder.h"

namespace systolix {

// An image's pixels as [batch, tokens, width].
TensorId add_tokens(SyntheticBuilder& builder, const SyntheticBuilder::Layer& layer);

// Self-attention, with its four projections. By default the heads share the width between them.
TensorId add_attention(SyntheticBuilder& builder, const SyntheticBuilder::Layer& layer,
                       int32_t heads, std::optional<int32_t> head_size);

// These two work along the last axis.
TensorId add_layer_norm(SyntheticBuilder& builder, const SyntheticBuilder::Layer& layer);
TensorId add_softmax(SyntheticBuilder& builder, const SyntheticBuilder::Layer& layer);

TensorId add_gelu(SyntheticBuilder& builder, const SyntheticBuilder::Layer& layer);

}  // namespace systolix
