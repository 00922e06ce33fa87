// The reference interpreter: TFLite's reference kernels, on a graph as imported. Every other engine
// is checked against it.
#pragma once

#include <span>
#include <vector>

#include "core/ir/graph.h"
#include "kernels/evaluate.h"

namespace systolix {

// The graph's outputs. `observe` sees the result of every operator. Inputs of the wrong number,
// type or shape are refused with the code "bad-input".
std::vector<Value> run_reference(const Graph& graph, std::span<const Value> inputs,
                                 const TensorObserver& observe = {});

}  // namespace systolix
