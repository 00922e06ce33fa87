#include "cli/commands.h"

#include "api/compile.h"
#include "cli/estimate/estimate.h"
#include "cli/inspection.h"
#include "cli/load.h"
#include "cli/reports.h"
#include "core/isa/target_file.h"
#include "core/program/assembly.h"
#include "core/program/program_file.h"
#include "core/support/error.h"
#include "core/support/file.h"

namespace systolix::cli {

Outcome compile_command(const Options& options) {
  const Target target = target_of(options);
  const Program program = compile(load_graph(options), target);
  const EstimateReport summary(program);
  return {render(CompileReport{summary, options.output, save_program(options.output, program)},
                 options)};
}

Outcome inspect_command(const Options& options) {
  target_of(options);  // every target places operators alike, but a mistake in it is still reported
  std::vector<Inspection> inspections;
  inspections.reserve(options.models.size());
  for (const std::string& file : options.models) inspections.push_back(inspect(file, options));
  return {options.csv ? to_csv(inspections) : render(inspections, options)};
}

Outcome disasm_command(const Options& options) {
  const Program program = load_stored_program(options);
  std::string text = options.json
                         ? instructions_to_json(program)
                         : disassemble(program, options.brief ? Listing::kBrief : Listing::kWhole);
  if (options.output.empty()) return {std::move(text)};
  write_file(options.output, text);
  return {};
}

Outcome asm_command(const Options& options) {
  const Target chosen = target_of(options);
  Program program = assemble(read_text_file(options.file), options.file, chosen);
  if (program.target != chosen) {
    program.target = retarget(program.target, options.target, options.overrides);
  }
  return {render(AssemblyReport{options.output, save_program(options.output, program)}, options)};
}

}  // namespace systolix::cli
