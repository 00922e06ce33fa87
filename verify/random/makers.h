// Each maker adds an operator, or a small pattern of them, to a random graph, or throws a Misfit.
// They draw one choice in a statement, since C++ leaves the order of arguments open.
#pragma once

#include "verify/random/builder.h"

namespace systolix::random_graphs {

enum class Weights : uint8_t { kConstant, kComputed };

// windows.cpp
void make_convolution(Builder& builder);
void make_computed_convolution(Builder& builder);
void make_depthwise(Builder& builder);
void make_transposed_convolution(Builder& builder);
void make_fully_connected(Builder& builder);
void make_computed_fully_connected(Builder& builder);
void make_pool(Builder& builder);
void make_resize(Builder& builder);
// A convolution that keeps the height and width.
TensorId convolve_in_place(Builder& builder, TensorId image, int channels);
// A FULLY_CONNECTED that changes only the last axis.
TensorId project_rows(Builder& builder, TensorId data, int channels);
int any_channels(Builder& builder);

// matmuls.cpp
void make_matmul(Builder& builder);
void make_computed_matmul(Builder& builder);
void make_attention(Builder& builder);

// rows.cpp
void make_softmax(Builder& builder);
void make_log_softmax(Builder& builder);
void make_l2_normalization(Builder& builder);
void make_arg_extreme(Builder& builder);
void make_row_arithmetic(Builder& builder);
void make_layer_norm(Builder& builder);
TensorId add_softmax(Builder& builder, TensorId data);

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
TensorId add_scalar(Builder& builder, DataType type, float positive);
TensorId add_arithmetic(Builder& builder, OpKind kind, TensorId a, TensorId b,
                        Activation activation = Activation::kNone);
// The same with the operands in either order, and any activation.
void add_binary(Builder& builder, OpKind kind, TensorId a, TensorId b);
TensorId add_reduction(Builder& builder, OpKind kind, TensorId data,
                       const std::vector<int32_t>& axes, bool keeps_axes);
// For the kernels that write in one format.
TensorId add_fixed(Builder& builder, Operator op, float scale, int zero_above_least);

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
TensorId add_transpose(Builder& builder, TensorId data, const std::vector<int32_t>& order);
// A tensor that is not constant: a new input, perhaps transposed, or a part of an operand.
// `shape` has two axes or more.
TensorId computed(Builder& builder, DataType type, const Shape& shape);

}  // namespace systolix::random_graphs
