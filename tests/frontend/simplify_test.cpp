#include "frontend/passes/simplify.h"

#include <algorithm>
#include <map>

#include "kernels/evaluate.h"
#include "kernels/move.h"
#include "tests/support/fixtures.h"
#include "tests/support/test.h"

namespace systolix {
namespace {

// The operators' names, leaving out the reshapes, which cost nothing.
std::string work_of(const Graph& graph) {
  std::string names;
  for (const Operator& op : graph.operators) {
    if (op.kind != OpKind::kReshape)
      names += fmt::format("{}{}", names.empty() ? "" : " ", name_of(op.kind));
  }
  return names;
}

}  // namespace

TEST_CASE("simplifying changes no output, and no tensor that remains", "[frontend]") {
  for (const Fixture& example : fixtures()) {
    CAPTURE(example.name);
    const Graph graph = example.import();
    std::map<TensorId, Value> before;
    evaluate_graph(graph, example.inputs,
                   [&](const Operator&, TensorId id, const Value& value) { before[id] = value; });
    const auto compare = [&](const Operator&, TensorId id, const Value& value) {
      if (before.contains(id)) CHECK(value == before[id]);
    };
    example.check(evaluate_graph(simplify(graph), example.inputs, compare));
  }
}

TEST_CASE("each rewrite applies where it should, and only there", "[frontend]") {
  const std::vector<std::pair<std::string, std::string>> expectations{
      {"SHAPE.arithmetic", "COPY"},
      {"DENSIFY", "FULLY_CONNECTED"},
      {"DEPTHWISE_CONV_2D/int8/3", "CONV_2D"},
      {"DEPTHWISE_CONV_2D/int8/2", "DEPTHWISE_CONV_2D"},
      {"BATCH_MATMUL.constant_right/int8/0", "FULLY_CONNECTED"},
      {"BATCH_MATMUL.constant_left/int8/2", "FULLY_CONNECTED COPY"},
      {"BATCH_MATMUL/", "BATCH_MATMUL"},
      {"SPACE_TO_BATCH_ND.dilation/int8/0", "CONV_2D"},
      {"SPACE_TO_BATCH_ND.dilation/uint8/3", "DEPTHWISE_CONV_2D"},
      {"CONCATENATION.rescaled", "LOOKUP LOOKUP CONCATENATION"},
      {"HARD_SWISH/uint8", "LOOKUP"},
      {"ELU.island", "LOOKUP"},
      {"SELECT.scalar_chain", "LOOKUP"},
      {"MUL.swish/int8/0", "CONV_2D LOOKUP"},
      {"MUL.swish/int8/1", "CONV_2D LOOKUP LOOKUP"},
      {"ADD/int8/1", "ADD"},
      {"ADD_N/uint8", "PACK SUM"},
      {"ADD_N.island/", "ADD"},
      {"ADD_N.island_with_ties", "DEQUANTIZE DEQUANTIZE ADD_N QUANTIZE"},
      {"PAD.convolution/int8/0", "CONV_2D"},
      {"PAD.max_pool/int8/0", "MAX_POOL_2D"},
      {"PAD.max_pool/int8/1", "PAD MAX_POOL_2D"},
      {"PAD.max_pool/int8/2", "CONV_2D MAX_POOL_2D"},
      {"PAD.max_pool/int8/3", "PAD MAX_POOL_2D"},
      {"TRANSPOSE/int8/0", "TRANSPOSE"},
      {"RESIZE_BILINEAR/int8/8", ""},
      {"SQUEEZE", ""},
      {"keras/dilated_conv1d",
       "QUANTIZE CONV_2D ADD CONV_2D ADD CONV_2D ADD REDUCE_MAX DEQUANTIZE"},
  };
  for (const auto& expectation : expectations) {
    for (const Fixture& example : fixtures(expectation.first)) {
      CAPTURE(example.name);
      CHECK(work_of(simplify(example.import())) == expectation.second);
    }
  }
}

TEST_CASE("a channel shuffle becomes one strided copy for each half", "[frontend]") {
  const Graph graph = simplify(fixture("TRANSPOSE.channel_shuffle").import());
  REQUIRE(work_of(graph) == "COPY COPY");
  CHECK(block_copies(graph, graph.operators[0]) == CopyList{{0, 0, 0, 0, 0, {{90, 2, 1}}}});
  CHECK(block_copies(graph, graph.operators[1]) == CopyList{{0, 0, 0, 1, 0, {{90, 2, 1}}}});
}

TEST_CASE("a lookup follows its producer directly, ahead of any reshape", "[frontend]") {
  const Graph graph = simplify(fixture("TANH.after_reshape").import());
  REQUIRE(graph.operators.size() == 3);
  CHECK(graph.operators[1].kind == OpKind::kLookup);
  CHECK(graph.operators[1].inputs == graph.operators[0].outputs);
}

TEST_CASE("ADD_N of a tensor and a uniform constant becomes the right table", "[frontend]") {
  Graph graph;
  const Tensor tensor{"", DataType::kInt8, {3}, {{1}, {0}}, {}};
  graph.tensors = {tensor, tensor, tensor};
  graph.tensors[1].constant = Bytes(std::vector<int8_t>(3, 7));
  graph.operators = {{OpKind::kAddN, {1, 0}, {2}, {}}};
  graph.inputs = {{0, {}}};
  graph.outputs = {{2, {}}};
  graph = simplify(graph);
  REQUIRE(work_of(graph) == "LOOKUP");
  const Value input{DataType::kInt8, {3}, Bytes(std::vector<int8_t>{-9, 1, 125})};
  CHECK(evaluate_graph(graph, {&input, 1})[0].bytes == Bytes(std::vector<int8_t>{-2, 8, 127}));
}

TEST_CASE("Keras models are 8-bit between their ends", "[frontend]") {
  for (const Fixture& example : fixtures("keras/")) {
    const Graph graph = simplify(example.import());
    CAPTURE(example.name, to_string(graph));
    CHECK(std::all_of(graph.operators.begin(), graph.operators.end() - 1,
                      [&](const Operator& op) { return is_8bit(graph.output(op).type); }));
  }
}

}  // namespace systolix
