// Pooling (OpFamily::kPool). It works on stored values: no zero point, and no change of scale.
#pragma once

#include "core/ir/graph.h"

namespace systolix {

// The mean of `count` stored 8-bit values, with ties rounded away from zero.
constexpr int32_t pool_average(int64_t sum, int64_t count) {
  return static_cast<int32_t>((sum + (sum < 0 ? -count : count) / 2) / count);
}

Value evaluate_pool(const Graph& graph, const Operator& op, const Value& input);

}  // namespace systolix
