#include "cli/commands.h"
#include "cli/engine.h"
#include "cli/export/export.h"
#include "cli/inputs.h"
#include "cli/load.h"
#include "cli/reports.h"

namespace systolix::cli {
namespace {

Outcome finish_export(const std::vector<SourceFile>& files, const Options& options) {
  write_export(files, options.output);
  ExportReport report{options.output, {}};
  for (const SourceFile& file : files) report.files.push_back(file.name);
  return {render(report, options)};
}

}  // namespace

Outcome export_rtl_command(const Options& options) {
  return finish_export(export_rtl(target_of(options), options.board), options);
}

Outcome export_c_command(const Options& options) {
  const Program program = load_or_compile(options);
  const std::vector<Value> inputs = options.inputs.empty()
                                        ? random_inputs(program.inputs, options.seed)
                                        : read_inputs(program.inputs, options.inputs);
  const Execution expected = execute("isa", program, estimate(program), inputs, Keep::kOutputs);
  return finish_export(export_c(program, inputs, expected.outputs), options);
}

}  // namespace systolix::cli
