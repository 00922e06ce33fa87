#include "api/run.h"

#include "api/load.h"
#include "api/samples/labels.h"
#include "api/samples/sample_file.h"
#include "api/samples/samples.h"
#include "core/support/error.h"
#include "reports/estimate/estimate.h"
#include "runtime/npy.h"

namespace systolix {
namespace {

namespace fs = std::filesystem;

Session session_of(const fs::path& file, const RunOptions& options) {
  const SessionOptions session{!options.dump.empty(), options.engine.rtl_options()};
  const Engine engine = options.engine.engine;
  if (engine != Engine::kReference) {
    return Session(load_or_compile(file, options.target, options.import, options.notify), engine,
                   session);
  }
  if (!options.trace.empty()) {
    fail("usage", "RunOptions::trace needs instructions, which the reference does not have");
  }
  options.target.load();  // has no effect, but a mistake in it is still reported
  return Session(load_graph(file, options.import, options.notify), session);
}

// Where everything goes, which is checked before the run. The contents come after it.
class RunOutputs {
 public:
  RunOutputs(const RunOptions& options, size_t outputs, Paths files_read)
      : results_{options.folder, kRunJob, {}},
        dump_{options.dump, kDumpJob, {}},
        trace_{options.trace, {}},
        files_read_(std::move(files_read)) {
    for (size_t k = 0; k < outputs; ++k) {
      results_.files.push_back({fmt::format("output_{}.npy", k), {}});
    }
    check_outputs(all());
  }

  // Returns the file's path.
  fs::path set_output(size_t k, const Value& value) {
    results_.files[k].contents = npy_contents(value);
    return results_.path.empty() ? "" : results_.path / results_.files[k].path;
  }
  void add_tensor(TensorId index, const Value& value) {
    dump_.files.push_back({fmt::format("tensor_{}.npy", index), npy_contents(value)});
  }
  void set_trace(std::string text) { trace_.contents = contents_of(std::move(text)); }

  void write() const { write_outputs(all()); }

 private:
  Outputs all() const {
    const OutputFolder earlier_dump{
        results_.path, kDumpJob, {}};  // would not match the new outputs
    return {{trace_}, {results_, dump_, earlier_dump}, files_read_};
  }

  OutputFolder results_;
  OutputFolder dump_;
  OutputFile trace_;
  Paths files_read_;
};

Paths files_read(const fs::path& file, const RunOptions& options, const Samples& samples) {
  Paths files = options.engine.files();
  files.insert(files.end(), {file, options.target.file(), options.labels});
  files.insert(files.end(), samples.files_read.begin(), samples.files_read.end());
  return files;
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

std::string trace_of(const Session& session, Engine engine, const Execution& execution) {
  const Program& program = session.program();
  if (engine == Engine::kIsa) return to_trace(program, spans_of(session.timing()), "estimate");
  return to_trace(program, spans_of(execution.recording, program), name_of(engine));
}

}  // namespace

RunReport run_files(const fs::path& file, const RunOptions& options) {
  const Engine engine = options.engine.engine;
  const Session session = session_of(file, options);
  const Samples samples = find_samples(session.inputs(), options.inputs, options.pixels);
  for (const std::string& note : samples.notes) {
    if (options.notify) options.notify(note);
  }
  if (samples.names.size() > 1 && !options.dump.empty()) {
    fail("usage", "RunOptions::dump takes one sample, not {}", samples.names.size());
  }
  std::optional<Labels> labels;
  if (!options.labels.empty()) labels.emplace(options.labels, session.outputs());
  RunOutputs outputs(options, session.outputs().size(), files_read(file, options, samples));

  Execution execution = session.run_batch(samples.feeds, options.progress);

  RunReport report;
  report.engine = name_of(engine);
  report.input_files = samples.files;
  report.images = samples.images;
  for (size_t i = 0; i < samples.names.size(); ++i) {
    SampleResult& result = report.samples.emplace_back(SampleResult{samples.names[i], {}});
    if (labels) result.top = labels->top(outputs_of(i, session, execution));
  }
  report.outputs = session.outputs();
  for (size_t k = 0; k < report.outputs.size(); ++k) {
    report.outputs[k].shape = execution.outputs[k].shape;
    report.files.push_back(outputs.set_output(k, execution.outputs[k]));
  }
  report.dump_folder = options.dump;
  for (auto& [index, tensor] : execution.tensors) {
    if (!tensor.is_whole()) continue;
    outputs.add_tensor(index, {tensor.type, tensor.shape, Bytes(std::move(tensor.bytes))});
    ++report.dumped_tensors;
  }
  if (engine != Engine::kReference) report.cycles.emplace(session.program(), execution.cycles);
  if (!options.trace.empty()) outputs.set_trace(trace_of(session, engine, execution));
  outputs.write();
  return report;
}

}  // namespace systolix
