#include "api/samples/inputs.h"
#include "cli/commands.h"
#include "cli/load.h"
#include "cli/reports.h"
#include "export/export.h"
#include "sim/session/session.h"
#include "verify/random/graph.h"

namespace systolix::cli {
namespace {

Outcome finish_export(const std::vector<SourceFile>& files, const Options& options) {
  write_export(files, options.output);
  ExportReport report{options.output, {}};
  for (const SourceFile& file : files) report.files.push_back(file.name);
  return {render(report, options)};
}

std::vector<Value> inputs_of(const Program& program, const Options& options) {
  return options.inputs.empty() ? random_inputs(program.inputs, options.seed)
                                : read_inputs(program.inputs, options.inputs).values;
}

}  // namespace

Outcome export_rtl_command(const Options& options) {
  return finish_export(export_rtl(target_of(options), options.board), options);
}

Outcome export_c_command(const Options& options) {
  const Program program = load_or_compile(options);
  const std::vector<Value> inputs = inputs_of(program, options);
  const Execution expected = Session(program).run(inputs);
  return finish_export(export_c(program, inputs, expected.outputs), options);
}

Outcome export_testbench_command(const Options& options) {
  const Program program = load_or_compile(options);
  return finish_export(export_testbench(program, inputs_of(program, options)), options);
}

}  // namespace systolix::cli
