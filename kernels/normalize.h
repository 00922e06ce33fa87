// SOFTMAX and the other normalisations along the last axis (OpFamily::kNormalization).
#pragma once

#include "core/ir/graph.h"

namespace systolix {

Value evaluate_normalization(const Graph& graph, const Operator& op, const Value& input);

}  // namespace systolix
