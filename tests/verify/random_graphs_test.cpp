#include <algorithm>
#include <array>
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
  for (uint32_t seed = 0; seed < 1200; ++seed) {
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

// How often each case of interest has been met. A case that is named but never met counts 0.
class Census {
 public:
  void note(const std::string& name, bool holds = true) { counts_[name] += holds ? 1 : 0; }

  void check(size_t cases, int least) const {
    CHECK(counts_.size() == cases);
    for (const auto& [name, count] : counts_) {
      CAPTURE(name);
      CHECK(count >= least);
    }
  }

 private:
  std::map<std::string, int> counts_;
};

void note_computed_product(Census& census, const Graph& graph, const Operator& op) {
  const Tensor& left = graph.input(op);
  const Tensor& right = graph.input(op, 1);
  if (left.is_constant() || right.is_constant()) return;
  const std::string name(name_of(op.kind));
  census.note(name + " with two zero points", left.zero_point() != 0 && right.zero_point() != 0);
  if (const auto* options = std::get_if<MatMulOptions>(&op.options)) {
    census.note(
        fmt::format("adj_x {}, adj_y {}", options->transpose_left, options->transpose_right));
    const auto batches = [](const Tensor& tensor) {
      return element_count(std::span(tensor.shape).first(tensor.rank() - 2));
    };
    census.note("left batches broadcast", batches(left) < batches(graph.output(op)));
    census.note("right batches broadcast", batches(right) < batches(graph.output(op)));
    const std::optional<int> producer = find_uses(graph)[op.inputs[0]].producer;
    census.note("attention with several heads",
                producer && graph.operators[*producer].kind == OpKind::kSoftmax &&
                    left.rank() == 4 && left.shape[1] > 1);
    return;
  }
  const bool has_bias = std::ranges::any_of(*graph.input(op, 2).constant, std::identity());
  census.note(name + (has_bias ? " with a bias" : " without a bias"));
  if (const auto* window = std::get_if<Window>(&op.options)) {
    census.note(window->height.size * window->width.size == 1 ? "1x1" : "a larger kernel");
    census.note("a stride", window->height.stride > 1);
    census.note("padding", window->height.padding > 0);
  }
}

void note_work_on_rows(Census& census, const Graph& graph, const Operator& op) {
  const Tensor& input = graph.input(op);
  const Tensor& output = graph.output(op);
  const std::string name(name_of(op.kind));
  if (op.kind == OpKind::kSoftmax) {
    census.note(name + " of " + std::string(name_of(input.type)));
    const int64_t length = input.shape.back(), rows = input.elements() / length;
    census.note("rows of 1", length == 1);
    census.note("rows of 2 to 21", length >= 2 && length <= 21);
    census.note("rows of over 1,000", length > 1000);
    census.note("one row", rows == 1);
    census.note("over 200 rows", rows > 200);
  } else if (op.kind == OpKind::kLogSoftmax || op.kind == OpKind::kL2Normalization) {
    census.note(name);
  } else if (op.kind == OpKind::kArgMax || op.kind == OpKind::kArgMin) {
    census.note(name + " to " + std::string(name_of(output.type)));
    census.note(name + (op.get<Axis>().axis == input.rank() - 1 ? " of rows" : " across rows"));
  } else if (op.kind == OpKind::kMean || op.kind == OpKind::kReduceMax ||
             op.kind == OpKind::kReduceMin) {
    census.note(name + " of rows", op.get<Axes>().axes == std::vector{input.rank() - 1});
  } else if (op.kind == OpKind::kAdd || op.kind == OpKind::kSub || op.kind == OpKind::kMul ||
             op.kind == OpKind::kSquaredDifference) {
    for (const int side : {0, 1}) {
      const Tensor& operand = graph.input(op, side);
      census.note(fmt::format("{} with a column as operand {}", name, side),
                  operand.elements() > 1 && operand.shape.back() < output.shape.back());
    }
  }
}

bool has_layer_norm(const Graph& graph) {
  using enum OpKind;
  constexpr std::array kKinds{kMean, kSquaredDifference, kMean, kAdd, kRsqrt, kMul, kSub, kMul,
                              kAdd};
  const std::vector<Operator>& ops = graph.operators;
  return std::search(ops.begin(), ops.end(), kKinds.begin(), kKinds.end(),
                     [](const Operator& op, OpKind kind) { return op.kind == kind; }) != ops.end();
}

TEST_CASE("a few hundred random graphs have many of each part of a transformer", "[random]") {
  Census census;
  for (uint32_t seed = 0; seed < 600; ++seed) {
    const Graph graph = random_graph(seed);
    census.note("layer norm", has_layer_norm(graph));
    census.note("work for any target's host",
                count_kind(graph, OpKind::kLocalResponseNormalization) > 0);
    for (const Operator& op : graph.operators) {
      if (family_of(op.kind) == OpFamily::kProduct) {
        note_computed_product(census, graph, op);
      } else {
        note_work_on_rows(census, graph, op);
      }
    }
  }
  census.check(48, 5);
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
