// Operators that make a tensor from a shape or from scalars (OpFamily::kGenerator).
#pragma once

#include <span>

#include "core/ir/graph.h"

namespace systolix {

Value evaluate_generator(const Graph& graph, const Operator& op, std::span<const Value> inputs);

}  // namespace systolix
