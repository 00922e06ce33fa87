// Each maker adds an operator, or a small pattern of them, to a random graph, or throws a Misfit.
// They draw one choice in a statement, since C++ leaves the order of arguments open.
#pragma once

#include "verify/random/builder.h"

namespace systolix::random_graphs {

// windows.cpp
void make_convolution(Builder& builder);
void make_depthwise(Builder& builder);
void make_transposed_convolution(Builder& builder);
void make_fully_connected(Builder& builder);
void make_matmul(Builder& builder);
void make_pool(Builder& builder);
void make_resize(Builder& builder);
// A convolution that keeps the height and width.
TensorId convolve_in_place(Builder& builder, TensorId image, int channels);

// elementwise.cpp
void make_lookup(Builder& builder);
void make_binary(Builder& builder);
void make_residual(Builder& builder);
void make_gate(Builder& builder);
void make_add_n(Builder& builder);
void make_reduction(Builder& builder);
void make_host_step(Builder& builder);
Activation any_activation(Dice& dice);
// A tensor of `shape` with the type and quantization of `model`: an old one, or a new one.
TensorId sibling(Builder& builder, TensorId model, const Shape& shape);

// moves.cpp
void make_reshape(Builder& builder);
void make_concatenation(Builder& builder);
void make_branches(Builder& builder);
void make_split(Builder& builder);
void make_pack(Builder& builder);
void make_unpack(Builder& builder);
void make_slice(Builder& builder);
void make_pad(Builder& builder);
void make_transpose(Builder& builder);
void make_reverse(Builder& builder);
void make_repeat(Builder& builder);
void make_depth_blocks(Builder& builder);
void make_batch_blocks(Builder& builder);
void make_gather(Builder& builder);
std::vector<int32_t> some_axes(Dice& dice, int rank);  // at least one

}  // namespace systolix::random_graphs
