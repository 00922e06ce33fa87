// The planner's cycles against the exact ones. docs/scheduler.md states these bounds.
#include <cmath>

#include "api/compile.h"
#include "core/isa/target_file.h"
#include "frontend/synthetic/synthetic.h"
#include "sim/timing/timing.h"
#include "tests/support/public_models.h"
#include "tests/support/test.h"

namespace systolix {
namespace {

void check_planned_cycles(const Graph& graph, const Target& target) {
  int64_t planned = 0;
  CompileOptions options;
  options.show_stage = [&](const std::string& name, const std::string& text) {
    if (!name.ends_with("-plan.txt")) return;
    const std::string key = "segment cycles=";
    for (size_t at = text.find(key); at != std::string::npos; at = text.find(key, at + 1)) {
      planned += std::stoll(text.substr(at + key.size(), 20));
    }
  };
  const auto exact = static_cast<double>(estimate(compile(graph, target, options)).cycles);
  CAPTURE(planned, exact);
  CHECK(std::abs(static_cast<double>(planned) / exact - 1) < (exact < 20'000 ? 0.25 : 0.10));
}

}  // namespace

TEST_CASE("the planner's cycles are near the exact ones, whatever limits a layer", "[scheduler]") {
  const std::string layers =
      GENERATE("input: [1, 28, 28, 64]\nlayers: [{type: conv, kernel: 3, filters: 64}]",
               "input: [1, 1024]\nlayers: [{type: dense, units: 1024}]",
               "input: [1, 112, 112, 32]\nlayers: [{type: depthwise, kernel: 3, stride: 2}]",
               "input: [1, 224, 224, 32]\nlayers: [{type: add, with: input}]",
               "input: [1, 128, 128, 16]\nlayers: [{type: conv, kernel: 1, filters: 96},"
               " {type: depthwise, kernel: 3}, {type: conv, kernel: 1, filters: 16}]");
  for (const std::string& preset : preset_names()) {
    CAPTURE(layers, preset);
    check_planned_cycles(read_layer_list(layers, ""), load_target(preset));
  }
}

TEST_CASE("the planner's cycles are near the exact ones on the public models", "[scheduler]") {
  for (const auto& folder : public_model_folders()) {
    CAPTURE(folder);
    check_planned_cycles(load_public_model(folder).graph, load_target());
  }
}

}  // namespace systolix
