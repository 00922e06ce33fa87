#pragma once

#include <functional>
#include <string>

#include "core/program/program.h"

namespace systolix {

// Ways to look inside the compiler. Neither changes the program. docs/stages.md lists the stages.
struct CompileOptions {
  // Is given the text of each stage, in order, under a name such as "01-imported.txt".
  std::function<void(const std::string& file_name, const std::string& text)> show_stage;

  // Verifies each stage, so that a fault of the compiler is an InternalError that names the stage.
  // The environment variable SYSTOLIX_CHECK_STAGES turns this on for every compile.
  bool checks_stages = false;
};

// Compiles a graph as imported. The same graph and target always give the same program.
Program compile(const Graph& imported, const Target& target, const CompileOptions& options = {});

// For verification: the stages are checked, and the program is as it would be after being saved
// and loaded, so that a run of it covers the file format too.
Program compile_and_reload(const Graph& imported, const Target& target);

}  // namespace systolix
