#include "api/load.h"

#include "api/compile.h"
#include "core/isa/target_file.h"
#include "core/program/assembly.h"
#include "core/program/program_file.h"
#include "core/support/file.h"

namespace systolix {

Program retarget(Program program, const TargetChoice& target) {
  program.target = retarget(program.target, target.name, target.settings);
  return program;
}

Program load_or_compile(const std::filesystem::path& file, const TargetChoice& target,
                        const ImportOptions& import, const Notify& notify) {
  if (is_program_file(file)) {
    refuse_import_options(import, file, "already compiled");
    return retarget(load_program(file), target);
  }
  const Target loaded = target.load();  // first, since a large model is slower to read
  return compile(load_graph(file, import, notify), loaded);
}

Program assemble_file(const std::filesystem::path& file, const TargetChoice& target) {
  const Target loaded = target.load();
  Program program = assemble(read_text_file(file), file, loaded);
  if (program.target == loaded) return program;
  return retarget(std::move(program), target);
}

}  // namespace systolix
