#pragma once

#include "core/graph.h"
#include "core/program.h"
#include "core/target.h"

namespace systolix {

// Compiles a graph as imported. The same graph and target always give the same program.
Program compile(const Graph& imported, const Target& target);

}  // namespace systolix
