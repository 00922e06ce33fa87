#include <filesystem>

#include "api/samples/samples.h"
#include "cli/commands.h"
#include "cli/estimate/estimate.h"
#include "cli/load.h"
#include "cli/outputs.h"
#include "cli/progress_bar.h"
#include "cli/run/report.h"
#include "cli/table.h"
#include "core/support/error.h"
#include "core/support/file.h"
#include "runtime/npy.h"
#include "sim/session/session.h"

namespace systolix::cli {
namespace {

namespace fs = std::filesystem;

Session session_of(const Options& options, Engine engine) {
  const bool keeps_tensors = !options.dump.empty();
  const RtlOptions rtl = rtl_options_of(options);
  if (engine != Engine::kReference) {
    return Session(load_or_compile(options), engine, {keeps_tensors, rtl});
  }
  if (!options.trace.empty()) {
    fail("usage", "--trace needs instructions, which the reference does not have");
  }
  target_of(options);  // has no effect, but a mistake in it is still reported
  return Session(load_graph(options), {keeps_tensors});
}

Execution run_with_bar(const Session& session, const Samples& samples, const std::string& label) {
  ProgressBar bar(label);
  return session.run_batch(samples.feeds, [&](double share) { bar.update(share); });
}

// One sample's part of each stacked output.
std::vector<Value> outputs_of(size_t sample, const Session& session, const Execution& execution) {
  std::vector<Value> values;
  for (size_t k = 0; const ProgramTensor& output : session.outputs()) {
    const size_t bytes = output.byte_size();
    values.push_back(
        {output.type, output.shape, execution.outputs[k++].bytes.slice(sample * bytes, bytes)});
  }
  return values;
}

int write_dump(const ProbedTensors& tensors, const fs::path& folder) {
  int written = 0;
  for (const auto& [index, tensor] : tensors) {
    if (!tensor.is_whole()) continue;
    write_npy(folder / fmt::format("tensor_{}.npy", index),
              {tensor.type, tensor.shape, Bytes(tensor.bytes)});
    ++written;
  }
  return written;
}

std::string trace_of(const Session& session, Engine engine, const Execution& execution) {
  const Program& program = session.program();
  if (engine == Engine::kIsa) return to_trace(program, spans_of(session.timing()), "estimate");
  return to_trace(program, spans_of(execution.recording, program), name_of(engine));
}

}  // namespace

// Writes nothing until every sample has run.
Outcome run_command(const Options& options) {
  check_folder(options.output);
  check_folder(options.dump);
  const Engine engine = engine_named(options.engine);
  const Session session = session_of(options, engine);
  const Samples samples = find_samples(session.inputs(), options.inputs,
                                       {options.range, options.mean, options.deviation});
  for (const std::string& text : samples.notes) note(text);
  if (samples.names.size() > 1 && !options.dump.empty()) {
    fail("usage", "--dump takes one sample, not {}", samples.names.size());
  }
  std::optional<Labels> labels;
  if (!options.labels.empty()) labels.emplace(options.labels, session.outputs());

  const Execution execution = run_with_bar(session, samples, options.engine);

  RunReport report;
  report.engine = options.engine;
  report.images = samples.images;
  for (size_t i = 0; i < samples.names.size(); ++i) {
    SampleResult& result = report.samples.emplace_back(SampleResult{samples.names[i], {}});
    if (labels) result.top = labels->top(outputs_of(i, session, execution));
  }
  report.outputs = session.outputs();
  for (size_t k = 0; k < report.outputs.size(); ++k) {
    report.outputs[k].shape = execution.outputs[k].shape;
    report.files.push_back(fs::path(options.output) / fmt::format("output_{}.npy", k));
    write_npy(report.files.back(), execution.outputs[k]);
  }
  report.dump_folder = options.dump;
  report.dumped_tensors = write_dump(execution.tensors, options.dump);
  if (engine != Engine::kReference) {
    report.cycles.emplace(CycleReport{session.program(), execution.cycles});
  }
  if (!options.trace.empty()) write_file(options.trace, trace_of(session, engine, execution));
  return {render(report, options)};
}

}  // namespace systolix::cli
