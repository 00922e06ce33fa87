#include "core/ir/graph_format.h"

#include "core/ir/subgraph.h"
#include "frontend/passes/simplify.h"
#include "kernels/evaluate.h"
#include "tests/support/fixtures.h"
#include "tests/support/test.h"

namespace systolix {
namespace {

std::string refusal_of(const Graph& graph) {
  const Error error = error_of([&] { deserialize_graph(serialize_graph(graph)); });
  CHECK(error.code() == "invalid-graph");
  return error.what();
}

}  // namespace

TEST_CASE("a stored graph computes the same, and stores to the same bytes", "[core]") {
  for (const Fixture& example : fixtures()) {
    CAPTURE(example.name);
    for (const Graph& graph : {example.import(), simplify(example.import())}) {
      const std::vector<uint8_t> bytes = serialize_graph(graph);
      const Graph restored = deserialize_graph(bytes);
      example.check(evaluate_graph(restored, example.inputs));
      CHECK(serialize_graph(restored) == bytes);
    }
  }
}

TEST_CASE("a stored graph that would make a kernel overrun is refused", "[core]") {
  Graph graph = simplify(fixture("TRANSPOSE.channel_shuffle").import());
  Operator& op = graph.operators.back();
  SECTION("a copy past the end") {
    ++std::get<CopyList>(op.options)[0].source_offset;
    CHECK_THAT(refusal_of(graph), contains("COPY (operator 7) has parameters that cannot make"));
  }
  SECTION("a tensor that does not exist") {
    op.inputs[0] = 1000;
    CHECK_THAT(refusal_of(graph), contains("names tensor 1000"));
  }
  SECTION("the options of another kind") {
    op.kind = OpKind::kSoftmax;
    CHECK_THAT(refusal_of(graph), contains("options"));
  }
  SECTION("a truncated buffer") {
    const std::vector<uint8_t> bytes = serialize_graph(graph);
    CHECK(error_of([&] { deserialize_graph(std::span(bytes).first(bytes.size() / 2)); }).code() ==
          "invalid-graph");
  }
}

TEST_CASE("a subgraph has the tensors that cross its border as ports", "[core]") {
  const Graph graph = fixture("MUL.swish/int8/1").import();  // convolution, LOGISTIC, MUL
  const Subgraph part = extract_subgraph(graph, find_uses(graph), std::vector{1, 2});
  CHECK(part.original_ids == std::vector{3, 4, 5});
  REQUIRE(part.graph.inputs.size() == 1);
  CHECK(part.graph.inputs[0].tensor == 0);
  CHECK(part.graph.outputs.size() == 2);
  CHECK(to_string(deserialize_graph(serialize_graph(part.graph))) == to_string(part.graph));
}

}  // namespace systolix
