#pragma once

#include <string>

#include "core/program/program.h"
#include "core/support/replace_files.h"

namespace systolix {

// The name of the C function that runs the host step at this index in a program's steps.
std::string host_function_name(size_t step);

// C++ that defines those functions, on runtime/host/host_step.h.
void write_host_steps(const Program& program, const Sink& sink);

}  // namespace systolix
