// Every operator, compiled and run against TFLite's results.
#include "api/compile.h"
#include "core/isa/target_file.h"
#include "frontend/passes/simplify.h"
#include "runtime/reference.h"
#include "scheduler/placement.h"
#include "tests/support/engines.h"
#include "tests/support/fixtures.h"
#include "tests/support/test.h"

namespace systolix {
namespace {

constexpr std::string_view kBeyondTheMultiplier = "FULLY_CONNECTED.litert_rounding/uint8/4";

void check_on_isa(const Target& target) {
  for (const Fixture& each : fixtures()) {
    CAPTURE(each.name);
    const Graph graph = each.import();
    each.check(run_checked_on_isa(graph, compile(graph, target), each.inputs));
  }
}

void check_on_rtl(const Target& target) {
  for (const Fixture& each : fixtures()) {
    CAPTURE(each.name);
    each.check(run_checked_on_rtl(compile(each.import(), target), each.inputs));
  }
}

}  // namespace

TEST_CASE("every operator runs where it should", "[backend]") {
  for (const Fixture& each : fixtures()) {
    if (each.name == kBeyondTheMultiplier) continue;
    const Program program = compile(each.import(), load_target());
    CAPTURE(each.name, program.host_operators());
    if (each.host == Fixture::Host::kNothing) CHECK(program.host_operators().empty());
    if (each.host == Fixture::Host::kEnds) CHECK(program.segments().size() == 1);
  }
}

TEST_CASE("a layer that cannot round as LiteRT does runs on the host, and says so", "[backend]") {
  const Graph graph = fixture(kBeyondTheMultiplier).import();
  const Program program = compile(graph, load_target());
  CHECK(program.host_operators() == std::vector<std::string>{"FULLY_CONNECTED"});
  CHECK(program.host_macs == mac_count(graph, graph.operators.front()));
  CHECK_THAT(place_model(graph, simplify(graph), load_target().hardware).front().reason,
             contains("LiteRT"));
}

TEST_CASE("a layer whose result can wrap in TFLite runs on the host, and wraps", "[backend]") {
  for (const std::string kind :
       {"CONV_2D", "DEPTHWISE_CONV_2D", "FULLY_CONNECTED", "MUL", "MEAN"}) {
    CAPTURE(kind);
    const Fixture each = fixture(kind + "/int8");
    Graph graph = each.import();
    graph.tensors[graph.outputs[0].tensor].quantization.scales[0] /= 1 << 30;
    const Program program = compile(graph, load_target());
    CHECK(program.host_operators().size() == 1);
    const bool is_same =
        run_checked_on_isa(graph, program, each.inputs) == run_reference(graph, each.inputs);
    CHECK(is_same);
  }
}

TEST_CASE("every operator equals TFLite on the isa engine", "[backend]") {
  const std::string preset = GENERATE(from_range(preset_names()));
  CAPTURE(preset);
  check_on_isa(load_target(preset));
}

TEST_CASE("every operator equals TFLite on lopsided and cramped targets", "[backend]") {
  using Keys = std::vector<std::string>;
  const Keys keys =
      GENERATE(Keys{"array.rows=8", "array.columns=32", "on_chip_kib=64"},
               Keys{"array.rows=64", "array.columns=4", "axi_bits=256", "on_chip_kib=64"},
               Keys{"on_chip_kib=10", "accumulator_depth=32", "banks=1"});
  CAPTURE(keys);
  check_on_isa(load_target("tiny", keys));
}

TEST_CASE("every operator equals TFLite on the tiny target's RTL", "[backend][rtl]") {
  check_on_rtl(load_target("tiny"));
}

TEST_CASE("every operator equals TFLite on the default target's RTL", "[backend][rtl]") {
  check_on_rtl(load_target("default"));
}

}  // namespace systolix
