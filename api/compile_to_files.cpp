#include "api/compile_to_files.h"

#include "api/compile.h"
#include "core/program/program_file.h"
#include "core/support/error.h"
#include "core/support/outputs.h"

namespace systolix {

CompiledProgram compile_to_files(const Graph& imported, const Target& target,
                                 const CompileFiles& files) {
  CompiledProgram compiled;
  const auto program = [&](const Sink& sink) {
    compiled.file_bytes = write_program(compiled.program, sink);
  };
  Outputs outputs{{{files.program, program}}, {{files.dump_ir, "ir", {}}}, files.files_read};
  check_outputs(outputs);

  CompileOptions options;
  if (!files.dump_ir.empty()) {
    options.checks_stages = true;
    options.show_stage = [&](const std::string& file_name, const std::string& text) {
      outputs.folders.front().files.push_back({file_name, contents_of(text)});
    };
  }
  try {
    compiled.program = compile(imported, target, options);
  } catch (const Error&) {
    outputs.files.clear();
    write_outputs(outputs);
    throw;
  }
  write_outputs(outputs);
  return compiled;
}

}  // namespace systolix
