// Small steps that the importer and the rewrites share. Adding a tensor invalidates references to
// the others.
#pragma once

#include <functional>
#include <vector>

#include "core/ir/graph.h"

namespace systolix {

TensorId add_zero_bias(Graph& graph, int32_t channels);

// A new computed tensor with the type and quantization of `model`.
TensorId add_tensor_like(Graph& graph, TensorId model, Shape shape);

// An operator that takes the place of `replaced`, or of a part of it.
Operator make_operator(OpKind kind, std::vector<TensorId> inputs, std::vector<TensorId> outputs,
                       const Operator& replaced, Options options = {});

// Replaces each operator by the list that `rewrite` returns, or keeps it if that is empty. The old
// operators stay in the graph until the end, so indices from find_uses hold throughout.
using Replacement = std::vector<Operator>;
void rewrite_operators(Graph& graph, const std::function<Replacement(const Operator&)>& rewrite);

}  // namespace systolix
