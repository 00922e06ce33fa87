// Attention, layer norms and the operators on rows: right at any size, and in how many steps.
#include <fmt/format.h>

#include <map>

#include "api/compile.h"
#include "core/ir/graph_text.h"
#include "core/isa/target_file.h"
#include "frontend/synthetic/synthetic.h"
#include "runtime/reference.h"
#include "sim/timing/timing.h"
#include "tests/support/engines.h"
#include "tests/support/test.h"
#include "verify/random/graph.h"

namespace systolix {
namespace {

Graph layers(const std::string& input, const std::string& list) {
  return read_layer_list(fmt::format("input: [{}]\nlayers: [{}]", input, list), "");
}

// One operator along the rows of an int8 matrix.
Graph on_rows(const std::string& kind, int rows, int length) {
  const std::map<std::string, std::string> endings{
      {"SOFTMAX", "shape={0},{1} scales=0.00390625 zero_points=-128\n{2} beta=1"},
      {"LOG_SOFTMAX", "shape={0},{1} scales=0.0625 zero_points=127\n{2}"},
      {"L2_NORMALIZATION", "shape={0},{1} scales=0.0078125 zero_points=0\n{2}"},
      {"ARG_MAX", "type=int64 shape={0}\n{2} axis=1"},
      {"ARG_MIN", "type=int32 shape={0}\n{2} axis=1"}};
  return parse_graph(
      fmt::format(fmt::runtime("tensor id=0 shape={0},{1} scales=0.2 zero_points=3\ntensor id=1 " +
                               endings.at(kind) + "\ninput tensor=0\noutput tensor=1"),
                  rows, length, kind + " inputs=0 outputs=1"));
}

// Mostly small numbers, so that even a long row has a few results that stand out.
std::vector<Value> sparse_input(const Graph& graph) {
  std::vector<Value> inputs = random_inputs(graph, 1);
  std::vector<int8_t> numbers(inputs[0].bytes.as<int8_t>().begin(),
                              inputs[0].bytes.as<int8_t>().end());
  const size_t spacing = numbers.size() / inputs[0].shape[0] / 9 + 1;
  for (size_t i = 0; i < numbers.size(); ++i) {
    if (i % spacing != spacing / 2) numbers[i] = static_cast<int8_t>(3 + numbers[i] / 64);
  }
  inputs[0].bytes = Bytes(std::move(numbers));
  return inputs;
}

void check(const Graph& graph, const Target& target, const std::vector<Value>& inputs,
           bool on_rtl = false) {
  const Program program = compile(graph, target);
  CHECK(program.host_operators().empty());
  const std::vector<Value> expected = run_reference(graph, inputs);
  const bool is_same = run_checked_on_isa(graph, program, inputs) == expected &&
                       (!on_rtl || run_checked_on_rtl(program, inputs) == expected);
  CHECK(is_same);
}

int64_t cycles_of(const Graph& graph, const std::vector<std::string>& settings = {}) {
  return estimate(compile(graph, load_target("default", settings))).cycles;
}

Target least_wide() { return load_target("tiny", {"wide_lanes=true", "on_chip_kib=16"}); }

}  // namespace

TEST_CASE("each operator on rows is exact for any length, also beyond the scratchpad",
          "[backend]") {
  const std::string kind =
      GENERATE("SOFTMAX", "LOG_SOFTMAX", "L2_NORMALIZATION", "ARG_MAX", "ARG_MIN");
  for (const auto& [rows, length] : {std::pair{5, 1},
                                     {700, 2},
                                     {530, 7},
                                     {300, 21},
                                     {3, 1025},
                                     {2, 9000},
                                     {1, 70'001},
                                     {1, 500'000}}) {
    CAPTURE(kind, rows, length);
    const Graph graph = on_rows(kind, rows, length);
    for (const Target& target : {least_wide(), load_target(), load_target("large")}) {
      check(graph, target, sparse_input(graph));
      // These sums pass 2^31 on the longest rows.
      check(graph, target, random_inputs(graph, 1));
    }
  }
}

TEST_CASE("rows with a sum of 0 or 1 have TFLite's L2 norm", "[backend]") {
  const Graph graph = on_rows("L2_NORMALIZATION", 3, 2);
  check(graph, load_target(),
        {{DataType::kInt8, {3, 2}, Bytes(std::vector<int8_t>{3, 3, 4, 3, 3, 2})}});
}

TEST_CASE("SOFTMAX takes under 4 cycles a vector on long rows, and 6 a row on short ones",
          "[backend]") {
  CHECK(cycles_of(on_rows("SOFTMAX", 1024, 256)) < 4 * 1024 * 16);
  CHECK(cycles_of(on_rows("SOFTMAX", 256, 1000)) < 4 * 256 * 63);
  for (int length = 2; length <= 16; ++length) {
    CAPTURE(length);
    CHECK(cycles_of(on_rows("SOFTMAX", 8192, length)) < 8192 * std::min(2 + length * 0.4, 6.0));
  }
}

TEST_CASE("a layer norm takes under half the cycles that narrow lanes need", "[backend]") {
  const auto cycles = [](const std::string& lanes) {
    const std::string dense = "{type: dense, units: 64}, ";
    return cycles_of(layers("1, 196, 64", dense + "{type: layer_norm}, " + dense), {lanes}) -
           cycles_of(layers("1, 196, 64", dense + dense), {lanes});
  };
  CHECK(2 * cycles("wide_lanes=true") < cycles("wide_lanes=false"));
}

TEST_CASE("attention's scores stay on chip, however many tokens there are", "[backend]") {
  const auto [tokens, heads] = GENERATE(std::pair{49, 4}, std::pair{400, 4}, std::pair{1024, 2});
  CAPTURE(tokens, heads);
  const Graph graph = layers(fmt::format("1, {}, 64", tokens),
                             fmt::format("{{type: attention, heads: {}}}", heads));
  CHECK(compile(graph, load_target()).scratch_bytes < tokens * tokens);
  check(graph, load_target(), random_inputs(graph, 1));
}

TEST_CASE("a transformer block is exact on cramped and lopsided wide lanes", "[backend][rtl]") {
  const Graph graph = layers(
      "2, 37, 40", "{type: layer_norm}, {type: attention, heads: 2}, {type: add, with: input}");
  check(graph, load_target("tiny", {"wide_lanes=true"}), random_inputs(graph, 1), true);
  check(graph, load_target(), random_inputs(graph, 1), true);
  check(graph, least_wide(), random_inputs(graph, 1));
  check(graph, load_target("default", {"array.rows=64", "array.columns=4"}),
        random_inputs(graph, 1));
  check(graph, load_target("default", {"array.rows=4", "array.columns=64", "wide_lanes=true"}),
        random_inputs(graph, 1));
}

TEST_CASE("a product of two tensors is exact when no row of them fits the scratchpad",
          "[backend]") {
  const Graph graph = parse_graph(R"(
tensor id=0 shape=3,20000 scales=0.01 zero_points=-7
tensor id=1 shape=20000,6 scales=0.01 zero_points=5
tensor id=2 shape=3,6 scales=2 zero_points=0
input tensor=0
input tensor=1
BATCH_MATMUL inputs=0,1 outputs=2
output tensor=2
)");
  check(graph, least_wide(), random_inputs(graph, 1));
}

}  // namespace systolix
