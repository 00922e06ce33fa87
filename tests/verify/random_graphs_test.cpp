#include <algorithm>
#include <map>
#include <set>

#include "core/ir/graph_format.h"
#include "core/ir/quantized.h"
#include "core/ir/verify.h"
#include "kernels/evaluate.h"
#include "scheduler/placement.h"
#include "tests/support/test.h"
#include "verify/random/graph.h"
#include "verify/shrink.h"

namespace systolix {
namespace {

int count_kind(const Graph& graph, OpKind kind) {
  return static_cast<int>(std::ranges::count(graph.operators, kind, &Operator::kind));
}

TEST_CASE("a seed always gives the same graph", "[random]") {
  CHECK(serialize_graph(random_graph(5)) == serialize_graph(random_graph(5)));
  CHECK(serialize_graph(random_graph(5)) != serialize_graph(random_graph(6)));
}

TEST_CASE("random graphs have every accelerator operator, and extreme parameters", "[random]") {
  std::set<OpKind> kinds;
  std::map<std::string, int> counts;
  for (uint32_t seed = 0; seed < 800; ++seed) {
    const Graph graph = random_graph(seed);
    counts["several inputs"] += graph.inputs.size() > 1 ? 1 : 0;
    counts["several outputs"] += graph.outputs.size() > 1 ? 1 : 0;
    for (const Operator& op : graph.operators) {
      kinds.insert(op.kind);
      const auto* window = std::get_if<Window>(&op.options);
      if (window == nullptr) continue;
      const Shape& input = graph.input(op).shape;
      const auto note = [&](const char* name, bool holds) { counts[name] += holds ? 1 : 0; };
      note("uint8", graph.input(op).type == DataType::kUint8);
      note("batches", input[0] > 1);
      note("groups", op.kind == OpKind::kConv2d && graph.input(op, 1).shape[3] < input[3]);
      note("thousands of rows", input[1] > 2000);
      note("thousands of channels", input[3] > 2000);
      for (const WindowAxis& axis : {window->height, window->width}) {
        note("a stride above 63", axis.stride > 63);
        note("a dilation above 63", axis.dilation > 63);
        note("a window above 255", axis.size > 255);
        note("padding beyond the window", axis.padding > axis.span());
      }
    }
  }
  for (const auto& [name, count] : counts) {
    CAPTURE(name);
    CHECK(count > 0);
  }
  for (int index = 0; index < static_cast<int>(OpKind::kLookup); ++index) {
    const auto kind = static_cast<OpKind>(index);
    CAPTURE(name_of(kind));
    if (usual_site(kind) < Placement::Site::kFree) CHECK(kinds.contains(kind));
  }
}

TEST_CASE("few results of random graphs are saturated", "[random]") {
  int results = 0;
  int mostly_saturated = 0;
  for (uint32_t seed = 0; seed < 200; ++seed) {
    const Graph graph = random_graph(seed);
    evaluate_graph(graph, random_inputs(graph, seed),
                   [&](const Operator& /*op*/, TensorId id, const Value& value) {
                     if (!is_8bit(value.type)) return;
                     const Range range = range_of(value.type);
                     const auto saturated = std::ranges::count_if(value.bytes, [&](uint8_t byte) {
                       const int32_t x = decode_byte(value.type, byte);
                       return (x == range.min || x == range.max) &&
                              x != graph.tensors[id].zero_point();
                     });
                     ++results;
                     mostly_saturated += 2 * saturated > std::ssize(value.bytes) ? 1 : 0;
                   });
  }
  CHECK(mostly_saturated < results / 20);
}

TEST_CASE("shrinking leaves only the operators that a failure needs", "[random]") {
  const auto fails = [](const Graph& graph) {
    verify(graph);
    return count_kind(graph, OpKind::kMul) > 0 && count_kind(graph, OpKind::kConv2d) > 0;
  };
  int shrunk = 0;
  for (uint32_t seed = 0; shrunk < 5; ++seed) {
    const Graph graph = random_graph(seed);
    if (graph.operators.size() < 8 || !fails(graph)) continue;
    const Graph small = shrink(graph, fails);
    CHECK(small.operators.size() == 2);
    CHECK(fails(small));
    ++shrunk;
  }
}

}  // namespace
}  // namespace systolix
