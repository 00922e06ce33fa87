#pragma once

#include <vector>

#include "core/ir/graph.h"

namespace systolix {

// The part of infer_shapes that serves OpFamily::kMove.
std::vector<Shape> infer_move_shapes(const Graph& graph, const Operator& op);

}  // namespace systolix
