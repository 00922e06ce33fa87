// Operators that only move elements, each described as strided copies. The reference kernels and
// the accelerator's lowering both work from this one description.
#pragma once

#include <span>
#include <vector>

#include "core/ir/graph.h"

namespace systolix {

// Whether `op` is a list of copies known at compile time. That holds for reshapes, nearest
// resizing, a bilinear resize that blends nothing, and OpFamily::kMove, except for a gather whose
// indices are computed and a uint8 CONCATENATION that changes scales.
bool is_move(const Graph& graph, const Operator& op);

// The copies of a move, each in normal form (kernels/block_copy.h) and none empty. They are few,
// unless a gather's indices or a resize's ratio are irregular.
CopyList block_copies(const Graph& graph, const Operator& op);

// The copies that put a tensor `before` elements into each axis of a larger one, and fill the rest.
CopyList padding_copies(const Shape& input, const Shape& output, const Shape& before, int64_t fill);

// Whether input `position` of a uint8 CONCATENATION has other parameters than the output, and the
// table that converts it if so.
bool needs_rescaling(const Graph& graph, const Operator& op, size_t position);
LookupTable rescaling_table(const Tensor& input, const Tensor& output);

std::vector<Value> evaluate_move(const Graph& graph, const Operator& op,
                                 std::span<const Value> inputs);

}  // namespace systolix
