// What trusts the readers. Work grows with what a file declares, so only small jobs are done.
#pragma once

#include "core/ir/graph.h"
#include "core/program/program.h"

namespace systolix {

// Compiles it, and holds the `isa` engine to the reference.
void trust(const Graph& graph);

// Lists it, estimates it, and runs it on the `isa` engine.
void trust(const Program& program);

}  // namespace systolix
