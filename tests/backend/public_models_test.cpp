// Whole published networks, compiled and run against their stored results.
#include <algorithm>
#include <map>
#include <set>

#include "api/compile.h"
#include "core/isa/target_file.h"
#include "core/program/program_file.h"
#include "reports/host_work.h"
#include "runtime/reference.h"
#include "runtime/runner.h"
#include "sim/rtl/device.h"
#include "sim/timing/timing.h"
#include "tests/support/engines.h"
#include "tests/support/fixtures.h"
#include "tests/support/public_models.h"
#include "tests/support/test.h"

namespace systolix {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> mlperf_tiny() {
  const std::set<fs::path> names{"mlperf_ad01", "mlperf_kws_dscnn", "mlperf_resnet8",
                                 "mlperf_vww_mobilenet_v1"};
  std::vector<fs::path> folders = public_model_folders();
  std::erase_if(folders,
                [&](const fs::path& folder) { return !names.contains(folder.filename()); });
  return folders;
}

// Detectors and transformers, from a second collection, with the most cycles that each may take.
const std::map<std::string, int64_t> kWholeModels{{"mun3im_mynanet_attention", 4'550'000},
                                                  {"synaptics_person_detection", 3'450'000},
                                                  {"zoo_keyword_transformer", 460'000},
                                                  {"zoo_text_encoder", 310'000},
                                                  {"zoo_vit_tiny", 6'100'000},
                                                  {"zoo_yolov8n_320", 4'550'000}};

std::vector<fs::path> whole_models() {
  std::vector<fs::path> folders;
  if (const std::optional<fs::path> root = shared_models("more-models")) {
    for (const auto& [name, cycles] : kWholeModels) folders.push_back(*root / name);
  }
  return folders;
}

void check_outputs(const PublicCase& each, const std::vector<Value>& results) {
  Fixture expected;
  expected.name = each.name;
  expected.outputs = each.outputs;
  expected.approximate = true;
  expected.check(results);
}

void check_on_isa(const std::vector<fs::path>& folders, const Target& target) {
  for (const fs::path& folder : folders) {
    CAPTURE(folder, target.name);
    const PublicModel model = load_public_model(folder);
    const Program program = compile(model.graph, target);
    for (const PublicCase& each : model.cases) {
      check_outputs(each, run_checked_on_isa(model.graph, program, each.inputs));
    }
  }
}

void check_on_rtl(const std::vector<fs::path>& folders, const Target& target) {
  for (const fs::path& folder : folders) {
    CAPTURE(folder, target.name, target.memory.bytes_per_cycle, target.memory.latency_cycles);
    const PublicModel model = load_public_model(folder);
    const Program program = compile(model.graph, target);
    for (const PublicCase& each : model.cases) {
      check_outputs(each, run_checked_on_rtl(program, each.inputs));
    }
  }
}

std::vector<Target> presets_and_a_wide_array() {
  std::vector<Target> targets{load_target("default", {"array.rows=8", "array.columns=32"})};
  for (const std::string& name : preset_names()) targets.push_back(load_target(name));
  return targets;
}

}  // namespace

TEST_CASE("public models give their stored outputs on the isa engine", "[backend]") {
  check_on_isa(public_model_folders(), load_target());
}

TEST_CASE("public models leave no 8-bit accelerator operator to the host", "[backend]") {
  for (const fs::path& folder : public_model_folders()) {
    const Program program = compile(load_public_model(folder).graph, load_target());
    CHECK(program.host_macs == 0);
    for (const Step& step : program.steps) {
      const auto* host = std::get_if<HostStep>(&step);
      if (host == nullptr) continue;
      for (const Operator& op : host->graph.operators) {
        CAPTURE(folder, name_of(op.kind));
        const DataType input = host->graph.input(op).type;
        const bool is_float_in_tflite =
            op.kind == OpKind::kResizeBilinear && input == DataType::kUint8;
        const bool converts = op.kind == OpKind::kDequantize || op.kind == OpKind::kCast;
        CHECK((!is_8bit(input) || converts || is_float_in_tflite || op.kind == OpKind::kGatherNd));
      }
    }
  }
}

TEST_CASE("detectors and transformers are one segment, with every tensor as stored", "[backend]") {
  for (const fs::path& folder : whole_models()) {
    CAPTURE(folder);
    const PublicModel model = load_public_model(folder);
    const Program program = compile(model.graph, load_target());
    CHECK(program.segments().size() == 1);
    CHECK(estimate(program).cycles <= kWholeModels.at(folder.filename()));
    // The text encoder's host first looks up its embeddings.
    for (const HostStepReport& step : host_work_of(program).steps) {
      CHECK((step.converts_an_end ||
             (step.segments_before == 0 && step.operators.back().name == "GATHER")));
    }
    for (const PublicCase& each : model.cases) {
      run_reference(model.graph, each.inputs,
                    [&](const Operator&, TensorId id, const Value& value) {
                      CHECK(fingerprint(value) == each.fingerprints.at(id));
                    });
      check_outputs(each, run_checked_on_isa(model.graph, program, each.inputs));
    }
  }
}

TEST_CASE("detectors and transformers are exact on the RTL and on every preset",
          "[backend][.full]") {
  check_on_rtl(whole_models(), load_target());
  for (const Target& target : presets_and_a_wide_array()) check_on_isa(whole_models(), target);
}

TEST_CASE("a model compiles to the same bytes every time", "[backend]") {
  for (const fs::path& folder : mlperf_tiny()) {
    const auto bytes = [&] {
      return serialize_program(compile(load_public_model(folder).graph, load_target("tiny")));
    };
    const bool is_same = bytes() == bytes();
    CHECK(is_same);
  }
}

TEST_CASE("MLPerf Tiny is exact on the RTL, in results and in cycles", "[backend][rtl]") {
  check_on_rtl(mlperf_tiny(), load_target("default"));
  check_on_rtl(mlperf_tiny(),
               load_target("default", {"memory.bytes_per_cycle=5", "memory.latency_cycles=90"}));
  check_on_rtl(mlperf_tiny(), load_target("tiny"));
}

TEST_CASE("public models give their stored outputs on every preset", "[backend][.full]") {
  for (const Target& target : presets_and_a_wide_array())
    check_on_isa(public_model_folders(), target);
}

TEST_CASE("public models are exact on the default target's RTL", "[backend][.full]") {
  check_on_rtl(public_model_folders(), load_target());
}

TEST_CASE("MLPerf Tiny is exact on every preset and memory, and under SystemC",
          "[backend][.full]") {
  for (Target target : presets_and_a_wide_array()) {
    for (const fs::path& folder : mlperf_tiny()) {
      CAPTURE(folder, target.name);
      const PublicModel model = load_public_model(folder);
      const Program program = compile(model.graph, target);
      for (const PublicCase& each : model.cases) {
        const RunResult result = run_program(program, *make_systemc_device(target), each.inputs);
        check_outputs(each, result.outputs);
        CHECK(result.counters.cycles == estimate(program).cycles);
      }
    }
    const int bus = target.hardware.bus_bytes;
    for (const MemoryTiming memory :
         {target.memory, {1, 1}, {3, 500}, {bus - 1, 7}, {bus, 1}, {bus, 500}}) {
      target.memory = memory;
      check_on_rtl(mlperf_tiny(), target);
    }
  }
}

}  // namespace systolix
