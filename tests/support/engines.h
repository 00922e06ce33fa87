// Runs a compiled program on the models of the machine, and holds each to the reference.
#pragma once

#include <span>
#include <vector>

#include "core/program/program.h"

namespace systolix {

// The outputs on the instruction-level model. Every tensor that passes through the scratchpad must
// equal the reference's, which runs `graph`.
std::vector<Value> run_checked_on_isa(const Graph& graph, const Program& program,
                                      std::span<const Value> inputs);

// The outputs on the RTL. Its counters must equal the timing model's.
std::vector<Value> run_checked_on_rtl(const Program& program, std::span<const Value> inputs);

}  // namespace systolix
