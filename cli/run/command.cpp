#include <filesystem>
#include <functional>

#include "cli/commands.h"
#include "cli/engine.h"
#include "cli/estimate/estimate.h"
#include "cli/inputs.h"
#include "cli/load.h"
#include "cli/npy.h"
#include "cli/progress_bar.h"
#include "cli/run/report.h"
#include "cli/run/samples.h"
#include "core/error.h"
#include "core/file.h"

namespace systolix::cli {
namespace {

namespace fs = std::filesystem;

using Engine = std::function<Execution(const std::vector<Value>& inputs, Keep keep)>;

// Better to learn of a bad folder before a long run than after it.
void check_folder(const std::string& folder) {
  if (std::error_code error; fs::exists(folder, error) && !fs::is_directory(folder, error)) {
    fail("cannot-write", "cannot write into '{}': it is not a folder", folder);
  }
}

// The samples take the place of a batch of 1, or else get an axis of their own.
Shape stacked(Shape shape, size_t samples) {
  if (!shape.empty() && shape[0] == 1) shape.erase(shape.begin());
  shape.insert(shape.begin(), static_cast<int32_t>(samples));
  return shape;
}

void write_dump(const ProbedTensors& tensors, RunReport& report) {
  for (const auto& [index, tensor] : tensors) {
    if (!tensor.is_whole()) continue;
    write_npy(fs::path(report.dump_folder) / fmt::format("tensor_{}.npy", index),
              {tensor.type, tensor.shape, Bytes(tensor.bytes)});
    ++report.dumped_tensors;
  }
}

// Writes nothing until every sample has run. Returns the last one's execution.
Execution run_samples(const Options& options, const std::vector<ProgramTensor>& inputs,
                      const Engine& engine, RunReport& report) {
  const Samples samples(options, inputs);
  if (samples.size() > 1 && !options.dump.empty())
    fail("usage", "--dump takes one sample, not {}", samples.size());
  std::optional<Labels> labels;
  if (!options.labels.empty()) labels.emplace(options.labels, report.outputs);
  report.images = samples.image_descriptions();

  std::vector<std::vector<uint8_t>> outputs(report.outputs.size());
  Execution execution;
  ProgressBar bar("samples", static_cast<int64_t>(samples.size()));
  for (size_t i = 0; i < samples.size(); ++i) {
    bar.update(static_cast<int64_t>(i));
    execution = engine(samples.at(i), options.dump.empty() ? Keep::kOutputs : Keep::kTensors);
    report.samples.push_back(
        {samples.name(i), labels ? labels->top(execution.outputs) : std::vector<TopClass>()});
    for (size_t k = 0; k < outputs.size(); ++k) {
      const Bytes& bytes = execution.outputs[k].bytes;
      outputs[k].insert(outputs[k].end(), bytes.begin(), bytes.end());
    }
  }

  if (!options.dump.empty()) write_dump(execution.tensors, report);
  for (size_t k = 0; k < outputs.size(); ++k) {
    ProgramTensor& output = report.outputs[k];
    if (samples.is_several()) output.shape = stacked(output.shape, samples.size());
    report.files.push_back(fs::path(options.output) / fmt::format("output_{}.npy", k));
    write_npy(report.files.back(), {output.type, output.shape, Bytes(std::move(outputs[k]))});
  }
  return execution;
}

Outcome run_model(const Options& options, RunReport report) {
  if (!options.trace.empty())
    fail("usage", "--trace needs instructions, which the reference does not have");
  target_of(options);  // has no effect, but a mistake in it is still reported
  const Graph graph = load_graph(options);
  report.outputs = tensors_at(graph, graph.outputs);
  run_samples(options, tensors_at(graph, graph.inputs),
              std::bind_front(execute_reference, std::cref(graph)), report);
  return {render(report, options)};
}

Outcome run_program(const Options& options, RunReport report) {
  const Program program = load_or_compile(options);
  const Timing timing = estimate(program);
  const RtlOptions rtl = rtl_options_of(options);
  const auto engine = [&](const std::vector<Value>& inputs, Keep keep) {
    return execute(options.engine, program, timing, inputs, keep, rtl);
  };
  report.outputs = program.outputs;
  const Execution last = run_samples(options, program.inputs, engine, report);
  report.cycles.emplace(CycleReport{program, last.cycles});
  if (!options.trace.empty()) {
    const bool is_isa = options.engine == "isa";
    write_file(options.trace,
               to_trace(program, is_isa ? spans_of(timing) : spans_of(last.recording, program),
                        is_isa ? "estimate" : options.engine));
  }
  return {render(report, options)};
}

}  // namespace

Outcome run_command(const Options& options) {
  check_output_spares_input(options);
  check_folder(options.output);
  check_folder(options.dump);
  RunReport report;
  report.engine = options.engine;
  report.dump_folder = options.dump;
  return (options.engine == "reference" ? run_model : run_program)(options, std::move(report));
}

}  // namespace systolix::cli
