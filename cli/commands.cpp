#include "cli/commands.h"

#include "backend/compile.h"
#include "cli/engine.h"
#include "cli/inputs.h"
#include "cli/inspection.h"
#include "cli/load.h"
#include "cli/npy.h"
#include "cli/reports.h"
#include "core/assembly.h"
#include "core/error.h"
#include "core/file.h"
#include "core/program_file.h"
#include "core/target_file.h"

namespace systolix::cli {
namespace {

namespace fs = std::filesystem;

// Returns the file's size.
int64_t write_program(const Options& options, const Program& program) {
  const std::vector<uint8_t> bytes = serialize_program(program);
  write_file(options.output, bytes);
  return std::ssize(bytes);
}

// Better to learn of a bad folder before a long run than after it.
void check_folder(const std::string& folder) {
  if (std::error_code error; fs::exists(folder, error) && !fs::is_directory(folder, error)) {
    fail("cannot-write", "cannot write into '{}': it is not a folder", folder);
  }
}

Outcome finish_run(const Options& options, const Execution& execution,
                   std::vector<ProgramTensor> outputs, const std::optional<CycleReport>& cycles) {
  RunReport report{options.engine, std::move(outputs), {}, options.dump, 0, cycles};
  for (const auto& [index, tensor] : execution.tensors) {
    if (!tensor.is_whole()) continue;
    write_npy(fs::path(options.dump) / fmt::format("tensor_{}.npy", index),
              {tensor.type, tensor.shape, Bytes(tensor.bytes)});
    ++report.dumped_tensors;
  }
  for (size_t k = 0; k < execution.outputs.size(); ++k) {
    report.files.push_back(fs::path(options.output) / fmt::format("output_{}.npy", k));
    write_npy(report.files.back(), execution.outputs[k]);
  }
  return {render(report, options)};
}

}  // namespace

Outcome compile_command(const Options& options) {
  check_output_spares_input(options);
  const Target target = target_of(options);
  const Program program = compile(load_graph(options), target);
  const EstimateReport summary{program, estimate(program)};
  return {render(CompileReport{summary, options.output, write_program(options, program)}, options)};
}

Outcome run_command(const Options& options) {
  check_folder(options.output);
  check_folder(options.dump);
  const Keep keep = options.dump.empty() ? Keep::kOutputs : Keep::kTensors;
  if (options.engine == "reference") {
    target_of(options);  // has no effect, but a mistake in it is still reported
    const Graph graph = load_graph(options);
    const std::vector<Value> inputs = read_inputs(tensors_at(graph, graph.inputs), options.inputs);
    return finish_run(options, execute_reference(graph, inputs, keep),
                      tensors_at(graph, graph.outputs), std::nullopt);
  }
  const Program program = load_or_compile(options);
  const std::vector<Value> inputs = read_inputs(program.inputs, options.inputs);
  const Execution execution =
      execute(options.engine, program, estimate(program), inputs, keep, rtl_options_of(options));
  return finish_run(options, execution, program.outputs, CycleReport{program, execution.cycles});
}

Outcome estimate_command(const Options& options) {
  const Program program = load_or_compile(options);
  return {render(EstimateReport{program, estimate(program)}, options)};
}

Outcome inspect_command(const Options& options) {
  target_of(options);  // every target places operators alike, but a mistake in it is still reported
  std::vector<Inspection> inspections;
  inspections.reserve(options.models.size());
  for (const std::string& file : options.models) inspections.push_back(inspect(file, options));
  return {options.csv ? to_csv(inspections) : render(inspections, options)};
}

Outcome disasm_command(const Options& options) {
  check_output_spares_input(options);
  const Program program = load_stored_program(options);
  std::string text = options.json
                         ? instructions_to_json(program)
                         : disassemble(program, options.brief ? Listing::kBrief : Listing::kWhole);
  if (options.output.empty()) return {std::move(text)};
  write_file(options.output, text);
  return {};
}

Outcome asm_command(const Options& options) {
  check_output_spares_input(options);
  const Target chosen = target_of(options);
  Program program = assemble(read_text_file(options.file), options.file, chosen);
  if (program.target != chosen) {
    program.target = retarget(program.target, options.target, options.overrides);
  }
  return {render(AssemblyReport{options.output, write_program(options, program)}, options)};
}

}  // namespace systolix::cli
