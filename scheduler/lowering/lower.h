#pragma once

#include "core/ir/graph.h"
#include "scheduler/network.h"

namespace systolix {

// Turns a simplified graph into layers, in as few turns as its host operators allow. Tensors from
// `model_tensors` on were made by rewrites.
Network lower(const Graph& graph, size_t model_tensors, const Hardware& hardware);

}  // namespace systolix
