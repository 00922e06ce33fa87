// The jobs that give a report. Each returns it as JSON, with the keys that the command prints.
#include "api/spelling.h"
#include "core/support/file.h"
#include "python/binding.h"

namespace systolix::python {
namespace {

namespace fs = std::filesystem;
using Inputs = std::optional<std::vector<Value>>;  // none for random ones

std::string inspect_model(const Bytes& content, const fs::path& name, const ImportOptions& import,
                          const TargetChoice& target) {
  std::vector<Inspection> inspections{inspect(content, name, import, target)};
  inspections[0].refusal = respell(inspections[0].refusal, Caller::kPython);
  return to_json(inspections);
}

Exploration explore_models(
    const std::vector<std::pair<fs::path, Graph>>& graphs, const TargetChoice& base,
    const std::vector<std::pair<std::string, std::vector<std::string>>>& vary,
    const std::string& fit, std::optional<double> max_latency) {
  std::vector<NamedModel> models;
  models.reserve(graphs.size());
  for (const auto& [name, graph] : graphs) models.push_back({name, graph});
  ExploreOptions options{base, {}, fit, max_latency, signal_check()};
  for (const auto& [key, values] : vary) options.vary.push_back({key, values});
  Exploration found = explore(models, options);
  for (ExploredTarget& point : found.points) point.error = respell(point.error, Caller::kPython);
  return found;
}

// In these two, a fault is an error whose message is the report as text.
std::string verify_one(const Graph& graph, const Inputs& inputs, VerifyOptions options) {
  options.progress = signal_check();
  const ModelReport report = verify_model(graph, inputs, options);
  if (const auto& fault = report.verification.fault) throw RunError(fault->code, to_text(report));
  return to_json(report);
}

std::string verify_many(int graphs, std::pair<uint32_t, uint32_t> shard, bool vary_target,
                        bool keep_going, const fs::path& folder, VerifyOptions options) {
  options.progress = signal_check();
  const RandomReport report = verify_random(
      {graphs, {shard.first, shard.second}, vary_target, keep_going, folder}, options);
  if (!report.failures.empty()) throw RunError(report.failures[0].fault.code, to_text(report));
  return to_json(report);
}

template <auto Export>
std::string export_program(const Program& program, const Inputs& inputs, uint32_t seed,
                           const FolderOptions& folder) {
  return to_json(Export(program, inputs ? *inputs : random_inputs(program.inputs, seed), folder));
}

void bind_reports(nb::module_& module) {
  module.def(
      "estimate", [](const Program& program) { return to_json(EstimateReport(program)); },
      WithoutGil());
  module.def(
      "estimate_page",
      [](const Program& program, const fs::path& title) {
        return to_html(EstimateReport(program), title);
      },
      WithoutGil());
  module.def("inspect", inspect_model, WithoutGil());
  nb::class_<Exploration>(module, "Exploration")
      .def("json", [](const Exploration& exploration) { return to_json(exploration); })
      .def("page", [](const Exploration& exploration) { return to_html(exploration); })
      .def("best_target", best_target_yaml);
  module.def("explore", explore_models, nb::arg("models"), nb::arg("base"), nb::arg("vary"),
             nb::arg("fit"), nb::arg("max_latency").none(), WithoutGil());
  module.def("write_file", nb::overload_cast<const fs::path&, std::string_view>(write_file));
}

void bind_verification(nb::module_& module) {
  nb::class_<VerifyOptions>(module, "VerifyOptions")
      .def(nb::init<TargetChoice, EngineChoice, uint32_t, bool>());
  module.def("verify", verify_one, nb::arg("graph"), nb::arg("inputs").none(), nb::arg("options"),
             WithoutGil());
  module.def("verify_random", verify_many, WithoutGil());
}

void bind_exports(nb::module_& module) {
  nb::class_<FolderOptions>(module, "FolderOptions")
      .def("__init__", [](FolderOptions* self, const fs::path& path, bool force,
                          const fs::path& source, const TargetChoice& target) {
        new (self) FolderOptions{path, force, {source, target.file()}};
      });
  module.def(
      "export_rtl",
      [](const TargetChoice& target, const FolderOptions& folder, const std::string& board) {
        return to_json(export_rtl(target.load(), folder, board));
      },
      WithoutGil());
  for (const auto& [name, function] : {std::pair("export_c", &export_program<export_c>),
                                       {"export_testbench", &export_program<export_testbench>}}) {
    module.def(name, function, nb::arg("program"), nb::arg("inputs").none(), nb::arg("seed"),
               nb::arg("folder"), WithoutGil());
  }
}

}  // namespace

void bind_jobs(nb::module_& module) {
  bind_reports(module);
  bind_verification(module);
  bind_exports(module);
}

}  // namespace systolix::python
