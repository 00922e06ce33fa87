// From the options to a target, a graph or a program.
#pragma once

#include "cli/options.h"
#include "core/program/program.h"
#include "frontend/tflite/import.h"
#include "sim/rtl/options.h"

namespace systolix::cli {

// Of a graph that `verify --random` has shrunk, in the form of core/ir/graph_format.h.
constexpr std::string_view kGraphExtension = ".sxg";

Target target_of(const Options& options);
RtlOptions rtl_options_of(const Options& options);
ImportOptions import_options_of(const Options& options);

// The bytes of a model file. A program in its place is refused.
Bytes read_model(const std::string& file);

// Of a .tflite model, a layer list (.yaml) or a SCALE-Sim topology (.csv).
Graph load_graph(const Options& options);

// The stored program, with the memory and clock that the options ask for.
Program load_stored_program(const Options& options);

// That, or the model compiled, whichever the file is.
Program load_or_compile(const Options& options);

}  // namespace systolix::cli
