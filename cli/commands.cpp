#include "cli/commands.h"

#include "api/samples/inputs.h"
#include "api/spelling.h"
#include "api/systolix.h"
#include "cli/progress_bar.h"
#include "cli/repeat.h"
#include "core/support/file.h"
#include "reports/table.h"

namespace systolix::cli {
namespace {

namespace fs = std::filesystem;

constexpr const char* kUsualTargetFile = "best-target.yaml";

void note(const std::string& text) {
  fmt::print(stderr, "note: {}\n", printable(respell(text, Caller::kCommand)));
}

template <typename Report>
std::string render(const Report& report, const Options& options) {
  return options.json ? to_json(report) : to_text(report);
}

Paths files_read(const Options& options, const std::vector<InputFile>& inputs = {}) {
  Paths files = options.engine.files();
  files.insert(files.end(), options.files.begin(), options.files.end());
  files.push_back(options.target.file());
  for (const InputFile& input : inputs) files.emplace_back(input.file);
  return files;
}

// Before the work, so that a mistake does not cost it.
void check_files(const Paths& files, const Paths& read) {
  Outputs outputs{.files_read = read};
  for (const fs::path& file : files) outputs.files.push_back({file, {}});
  check_outputs(outputs);
}

// Contents that are made only if their file is asked for.
Contents made_by(std::function<std::string()> make) {
  return [make = std::move(make)](const Sink& sink) { sink(make()); };
}

Program program_of(const Options& options) {
  return load_or_compile(options.file(), options.target, options.import, note);
}

InputValues inputs_of(const std::vector<ProgramTensor>& inputs, const Options& options) {
  if (options.inputs.empty()) return {random_inputs(inputs, options.seed), {}};
  return read_inputs(inputs, options.inputs);
}

// A choice goes to the usual file only if that loses nothing.
fs::path target_file_of(const Options& options) {
  if (!options.explore.has_goal()) {
    if (!options.output.empty()) fail("usage", "-o needs --fit or --max-latency");
    return {};
  }
  if (!options.output.empty()) return options.output;
  if (std::error_code ignored; !options.force && fs::exists(kUsualTargetFile, ignored)) {
    fail("would-lose-edits", "'{}' exists; name a file with -o, or give --force to replace it",
         kUsualTargetFile);
  }
  return kUsualTargetFile;
}

VerifyOptions verify_options_of(const Options& options, ProgressBar& bar) {
  return {options.target, options.engine, options.seed, options.check_cycles, bar.listener()};
}

template <typename Report>
Outcome finish_verify(const Report& report, bool has_failed, const Options& options) {
  if (!options.junit.empty()) write_file(options.junit, to_junit(report));
  return {render(report, options), has_failed ? 1 : 0};
}

Outcome verify_one_model(const Options& options) {
  const Graph graph = load_graph(options.file(), options.import, note);
  const auto [values, files] = inputs_of(tensors_at(graph, graph.inputs), options);
  check_files({options.junit, options.waves.file}, files_read(options, files));

  ProgressBar bar(std::string(name_of(options.engine.engine)));
  ModelReport report = verify_model(graph, values, verify_options_of(options, bar), options.waves);
  report.file = options.file();
  report.input_files = files;
  report.command = command_to_repeat(options);
  return finish_verify(report, report.verification.fault.has_value(), options);
}

Outcome verify_random_graphs(const Options& options) {
  check_files({options.junit}, files_read(options));
  ProgressBar bar("graphs");
  RandomReport report = verify_random(options.random, verify_options_of(options, bar));
  for (RandomReport::Failure& failure : report.failures) {
    Options again = options;
    again.files = {failure.file};
    again.seed = failure.seed;
    again.target.settings = failure.settings;
    failure.command = command_to_repeat(again);
  }
  return finish_verify(report, !report.failures.empty(), options);
}

Outcome export_program(const Options& options, decltype(export_c) export_files) {
  const Program program = program_of(options);
  const auto [values, files] = inputs_of(program.inputs, options);
  ExportReport report =
      export_files(program, values, {options.output, options.force, files_read(options, files)});
  report.input_files = files;
  return {render(report, options)};
}

}  // namespace

Outcome compile_command(const Options& options) {
  const Target target = options.target.load();
  const auto [program, bytes] =
      compile_to_files(load_graph(options.file(), options.import, note), target,
                       {options.output, options.dump, files_read(options)});
  const EstimateReport estimate(program);
  return {render(CompileReport{estimate, {options.output, bytes}}, options)};
}

Outcome run_command(const Options& options) {
  ProgressBar bar(std::string(name_of(options.engine.engine)));
  const RunOptions run{.import = options.import,
                       .target = options.target,
                       .engine = options.engine,
                       .inputs = options.inputs,
                       .pixels = options.pixels,
                       .labels = options.labels,
                       .folder = options.output,
                       .dump = options.dump,
                       .trace = options.trace,
                       .progress = bar.listener(),
                       .notify = note};
  return {render(run_files(options.file(), run), options)};
}

Outcome estimate_command(const Options& options) {
  check_files({options.report, options.trace}, files_read(options));
  const Program program = program_of(options);
  const EstimateReport report(program);
  const auto page = [&] { return to_html(report, fs::path(options.file()).filename()); };
  const auto trace = [&] { return to_trace(program, spans_of(report.timing), "estimate"); };
  write_outputs({.files = {{options.report, made_by(page)}, {options.trace, made_by(trace)}}});
  if (!options.csv) return {render(report, options)};
  const CycleReport cycles = report.cycles();
  for (const std::string& warning : {host_warning(cycles.host_work), misfit_text(cycles)}) {
    if (!warning.empty()) note(warning);
  }
  return {to_csv(report)};
}

Outcome explore_command(const Options& options) {
  const fs::path target_file = target_file_of(options);
  check_files({target_file, options.report}, files_read(options));
  std::vector<NamedModel> models;
  for (const std::string& file : options.files) {
    models.push_back({file, load_graph(file, options.import, note)});
  }
  ProgressBar bar("explore");
  ExploreOptions sweep = options.explore;
  sweep.base = options.target;
  sweep.progress = bar.listener();
  Exploration found = explore(models, sweep);

  for (ExploredTarget& point : found.points) point.error = respell(point.error, Caller::kCommand);
  if (found.best) found.best_file = target_file;
  write_outputs({.files = {{found.best_file, made_by([&] { return best_target_yaml(found); })},
                           {options.report, made_by([&] { return to_html(found); })}}});
  Outcome outcome{options.csv ? to_csv(found) : render(found, options)};
  if (found.shortfall) {
    outcome.error = std::make_exception_ptr(UserError("no-target", found.shortfall->message));
  }
  return outcome;
}

Outcome verify_command(const Options& options) {
  if (options.random.graphs > 0) return verify_random_graphs(options);
  if (!options.files.empty()) return verify_one_model(options);
  fail("usage", "MODEL or --random is required; see `systolix verify --help`");
}

Outcome inspect_command(const Options& options) {
  std::vector<Inspection> inspections;
  for (const std::string& file : options.files) {
    Inspection& inspection =
        inspections.emplace_back(inspect(file, options.import, options.target));
    inspection.refusal = respell(inspection.refusal, Caller::kCommand);
  }
  return {options.csv ? to_csv(inspections) : render(inspections, options)};
}

Outcome disasm_command(const Options& options) {
  check_files({options.output}, files_read(options));
  const Program program = retarget(load_program(options.file()), options.target);
  std::string text = options.json
                         ? instructions_to_json(program)
                         : disassemble(program, options.brief ? Listing::kBrief : Listing::kWhole);
  if (options.output.empty()) return {std::move(text)};
  write_file(options.output, text);
  return {};
}

Outcome asm_command(const Options& options) {
  check_files({options.output}, files_read(options));
  const int64_t bytes = save_program(options.output, assemble_file(options.file(), options.target));
  return {render(ProgramFileReport{options.output, bytes}, options)};
}

Outcome synth_command(const Options& options) {
  const SynthOptions synth{.rtl = options.engine.rtl,
                           .routes = !options.no_route,
                           .seed = options.seed,
                           .folder = {options.output, options.force, files_read(options)},
                           .notify = note};
  return {render(synthesize(options.target.load(), synth), options)};
}

Outcome export_rtl_command(const Options& options) {
  const FolderOptions folder{options.output, options.force, files_read(options)};
  return {render(export_rtl(options.target.load(), folder, options.board), options)};
}

Outcome export_c_command(const Options& options) { return export_program(options, export_c); }

Outcome export_testbench_command(const Options& options) {
  return export_program(options, export_testbench);
}

}  // namespace systolix::cli
