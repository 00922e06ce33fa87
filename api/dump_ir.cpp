#include "api/dump_ir.h"

#include "api/compile.h"
#include "core/support/error.h"
#include "core/support/outputs.h"

namespace systolix {

Program compile_and_dump(const Graph& imported, const Target& target,
                         const std::filesystem::path& folder, const Paths& files_read) {
  if (folder.empty()) return compile(imported, target);
  Outputs outputs{.folders = {{folder, "ir", {}}}, .files_read = files_read};
  const auto keep = [&](const std::string& file_name, const std::string& text) {
    outputs.folders.front().files.push_back({file_name, contents_of(text)});
  };
  Program program;
  try {
    program = compile(imported, target, {.show_stage = keep, .checks_stages = true});
  } catch (const Error&) {
    write_outputs(outputs);
    throw;
  }
  write_outputs(outputs);
  return program;
}

}  // namespace systolix
