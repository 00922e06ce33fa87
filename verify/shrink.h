#pragma once

#include <functional>

#include "core/ir/graph.h"

namespace systolix {

// A part of `graph` that still `fails`, and from which no single operator can be taken.
Graph shrink(Graph graph, const std::function<bool(const Graph&)>& fails);

}  // namespace systolix
