// The invariants of the scheduler's IRs. Each function throws an InternalError that names the first
// one broken. A normal compile calls none of them: see CompileOptions::checks_stages.
#pragma once

#include "scheduler/schedule.h"

namespace systolix {

// Views lie inside their buffers and fit their layers. Turns are the accelerator's, and in order.
// Each byte that layers write is written exactly once, and before any layer reads it.
void verify(const Network& network);

// Each layer is in one cascade, and its cuts cover its outputs and taps. Each operand is where its
// slot says, and each chunk's part of it fits there. Whatever is alive together does not overlap,
// on chip or in external memory. A stripe reads only rows that have been made, and that their
// rolling buffer still holds, having moved them if it had to.
void verify(const Schedule& schedule, const Graph& graph, const Hardware& hardware);

// Transfers stay inside the scratchpad and their regions. Nests fit the lanes and the accumulators,
// find the sums and the table that they need, read inside their chunk's inputs, and write as many
// results as their chunk has, inside it. Chunks add up to their layers.
void verify(const Operations& operations);

// The part of that which concerns one nest alone.
void verify(const Nest& nest, const Hardware& hardware);

}  // namespace systolix
