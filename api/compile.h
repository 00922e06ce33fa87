#pragma once

#include "core/program/program.h"

namespace systolix {

// Compiles a graph as imported. The same graph and target always give the same program.
Program compile(const Graph& imported, const Target& target);

// The program as it is after being saved and loaded, so that a check of it covers the file format.
Program compile_and_reload(const Graph& imported, const Target& target);

}  // namespace systolix
