#pragma once

#include <filesystem>

#include "core/program/program.h"
#include "core/support/replace_files.h"

namespace systolix {

// A path that is empty is not asked for.
struct CompileFiles {
  std::filesystem::path program = {};
  std::filesystem::path dump_ir = {};  // a folder, for a text file of each stage
  Paths files_read = {};               // such as the model and the target, which are never replaced
};

struct CompiledProgram {
  Program program;
  int64_t file_bytes = 0;
};

// As compile(). If a stage fails, the texts of those before it are still written.
CompiledProgram compile_to_files(const Graph& imported, const Target& target,
                                 const CompileFiles& files);

}  // namespace systolix
