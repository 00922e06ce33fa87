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

int64_t cycles_of(const Graph& graph) { return estimate(compile(graph, load_target())).cycles; }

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

TEST_CASE("short rows are exact where many lanes have little memory", "[backend]") {
  const auto [side, kib, length] = GENERATE(std::tuple{32, 69, 18}, std::tuple{64, 145, 36});
  const Target target = load_target(
      "default", {fmt::format("array.rows={}", side), fmt::format("array.columns={}", side),
                  fmt::format("on_chip_kib={}", kib), "wide_lanes=true"});
  const Graph graph = on_rows(GENERATE("SOFTMAX", "LOG_SOFTMAX"), side * side + 3, length);
  check(graph, target, random_inputs(graph, 1));
}

TEST_CASE("a long row's parts share one copy of a table that is half the scratchpad", "[backend]") {
  const Target target =
      load_target("tiny", {"array.rows=8", "array.columns=8", "on_chip_kib=18", "wide_lanes=true"});
  REQUIRE(target.hardware.scratchpad_bytes == 4096);
  const Graph graph = on_rows("LOG_SOFTMAX", 2, 15'000);
  check(graph, target, sparse_input(graph));
}

TEST_CASE("a constant mask is exact on the accelerator, for any filler on either side",
          "[backend]") {
  const std::string type = GENERATE("int8", "uint8");
  const int filler = GENERATE(0, 127) - (type == "int8" ? GENERATE(0, 128) : 0);
  const Graph graph = parse_graph(fmt::format(R"(
tensor id=0 type=bool shape=3,3 constant values=1,0,0,1,1,0,1,1,1
tensor id=1 type={0} shape=40,3,3 scales=0.5 zero_points=3
tensor id=2 type={0} shape=1 scales=0.5 zero_points=3 constant values={1}
tensor id=3 type={0} shape=40,3,3 scales=0.5 zero_points=3
tensor id=4 type={0} shape=40,3,3 scales=0.5 zero_points=3
input tensor=1
SELECT_V2 inputs=0,1,2 outputs=3
SELECT_V2 inputs=0,2,1 outputs=4
output tensor=3
output tensor=4
)",
                                              type, filler));
  check(graph, load_target(), random_inputs(graph, 1));
}

TEST_CASE("computed products of an absurd size go to the host", "[backend]") {
  const char* text = GENERATE(R"(
tensor id=0 shape=1,4,4,8 scales=0.5 zero_points=0
tensor id=1 shape=2,3,3,8 scales=0.5 zero_points=0
tensor id=2 shape=1,4,4,2 scales=64 zero_points=0
tensor id=3 type=int32 shape=2 constant values=0,0
CONV_2D inputs=0,1,3 outputs=2 kernel=3,3 dilations=20000,20000 padding=20000,20000)",
                              R"(
tensor id=0 shape=20000,1,3 scales=0.5 zero_points=0
tensor id=1 shape=20000,3,3 scales=0.5 zero_points=0
tensor id=2 shape=20000,1,3 scales=64 zero_points=0
BATCH_MATMUL inputs=0,1 outputs=2)");
  const Graph graph =
      parse_graph(text + std::string("\ninput tensor=0\ninput tensor=1\noutput tensor=2"));
  CHECK(compile(graph, load_target()).host_operators().size() == 1);
}

TEST_CASE("L2_NORMALIZATION is exact where a row's squares sum to 0 or 1", "[backend]") {
  const Graph graph = on_rows("L2_NORMALIZATION", 3, 2);
  check(graph, load_target(),
        {{DataType::kInt8, {3, 2}, Bytes(std::vector<int8_t>{3, 3, 4, 3, 3, 2})}});
}

TEST_CASE("SOFTMAX takes under 4 cycles a vector on long rows, and 6 a row in one vector",
          "[backend]") {
  CHECK(cycles_of(on_rows("SOFTMAX", 1024, 256)) < 4 * 1024 * 16);
  CHECK(cycles_of(on_rows("SOFTMAX", 256, 1000)) < 4 * 256 * 63);
  for (int length = 2; length <= 16; ++length) {
    CAPTURE(length);
    CHECK(cycles_of(on_rows("SOFTMAX", 8192, length)) < 8192 * std::min(2 + length * 0.4, 6.0));
  }
  CHECK(cycles_of(on_rows("SOFTMAX", 8192, 21)) < 8192 * 9);
}

TEST_CASE("a layer norm's nine operators take under 7.5 cycles a vector", "[backend]") {
  const std::string dense = "{type: dense, units: 64}, ";
  const int64_t cycles = cycles_of(layers("1, 196, 64", dense + "{type: layer_norm}, " + dense)) -
                         cycles_of(layers("1, 196, 64", dense + dense));
  CHECK(cycles < 7.5 * 196 * 4);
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
