#pragma once

#include "core/program/program.h"
#include "scheduler/schedule.h"

namespace systolix {

// Encodes the schedule of `simplified`: instructions, tokens, packed weights and host steps.
// Reports name the operators of `imported`, the graph from which that was rewritten.
Program build_program(const Graph& imported, const Graph& simplified, const Schedule& schedule,
                      const Target& target);

}  // namespace systolix
