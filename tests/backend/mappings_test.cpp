// The scheduler's quicker mappings: that each is chosen where it pays, and gives the right bytes.
#include <fmt/format.h>

#include "api/compile.h"
#include "core/isa/target_file.h"
#include "frontend/synthetic/synthetic.h"
#include "runtime/reference.h"
#include "sim/timing/timing.h"
#include "tests/support/engines.h"
#include "tests/support/test.h"
#include "verify/random/graph.h"

namespace systolix {
namespace {

struct Case {
  std::string name;
  Graph graph;
  int plain_steps = 0;  // on the default target, without the mapping
  double share = 0;     // of those, that it may take
};

Graph one_layer(const std::string& input, const std::string& layer) {
  return read_layer_list(fmt::format("input: [{}]\nlayers: [{{{}}}]", input, layer), "");
}

// Its operands are the graph's ports, each with a scale and a zero point of its own.
Graph one_operator(OpKind kind, const std::vector<Shape>& inputs, const Shape& output,
                   const Options& options = {}) {
  Graph graph;
  Operator op{kind, {}, {}, options};
  const auto add = [&](const Shape& shape, std::vector<Port>& ports, std::vector<TensorId>& ids) {
    const auto index = static_cast<int32_t>(graph.tensors.size());
    const Quantization quantization{{0.0173F + 0.0119F * static_cast<float>(index)}, {7 * index}};
    ids.push_back(graph.add_tensor({"", DataType::kInt8, shape, quantization, {}}));
    ports.push_back({ids.back(), {}});
  };
  for (const Shape& shape : inputs) add(shape, graph.inputs, op.inputs);
  add(output, graph.outputs, op.outputs);
  graph.operators = {op};
  return graph;
}

std::vector<Case> cases() {
  const Shape image{1, 23, 19, 40}, channels{40};
  const SliceOptions odd_channels{{0, 0, 0, 1}, {1, 1, 1, 2}, {1, 9, 7, 24}};
  return {
      {"strided 5x5 depthwise", one_layer("1, 41, 39, 16", "type: depthwise, kernel: 5, stride: 2"),
       2 * 45 * 41, 0.7},
      {"strided 7x7 depthwise", one_layer("1, 40, 40, 16", "type: depthwise, kernel: 7, stride: 2"),
       6 * 42 * 41, 0.5},
      {"long 1-D depthwise", one_layer("1, 1, 500, 16", "type: depthwise, kernel: [1, 15]"),
       5 * 502, 0.65},
      {"24 filters", one_layer("1, 20, 31, 4", "type: conv, kernel: 1, filters: 24"), 2 * 20 * 31,
       0.8},
      {"MUL by channel", one_operator(OpKind::kMul, {image, channels}, image), 2 * 23 * 19 * 3,
       0.7},
      {"SUB from a channel", one_operator(OpKind::kSub, {channels, image}, image), 2 * 23 * 19 * 3,
       0.7},
      {"MAXIMUM by channel", one_operator(OpKind::kMaximum, {image, channels}, image),
       2 * 23 * 19 * 3, 0.7},
      {"transposed matrix", one_operator(OpKind::kTranspose, {{67, 50}}, {50, 67}, Axes{{1, 0}}),
       67 * 50, 0.1},
      {"odd channels of a crop",
       one_operator(OpKind::kStridedSlice, {{1, 9, 9, 48}}, odd_channels.count, odd_channels),
       9 * 7 * 24, 0.3},
  };
}

void check_on_isa(const Graph& graph, const Program& program) {
  const std::vector<Value> inputs = random_inputs(graph, 1);
  const bool is_same = run_checked_on_isa(graph, program, inputs) == run_reference(graph, inputs);
  CHECK(is_same);
}

}  // namespace

TEST_CASE("each quicker mapping saves its steps", "[backend]") {
  for (const Case& each : cases()) {
    CAPTURE(each.name);
    const CycleSplit split = estimate(compile(each.graph, load_target())).split;
    CHECK(split.array + split.vector <= each.share * each.plain_steps);
  }
}

TEST_CASE("each quicker mapping equals the reference on every preset", "[backend]") {
  for (const std::string& preset : preset_names()) {
    for (const Case& each : cases()) {
      CAPTURE(preset, each.name);
      check_on_isa(each.graph, compile(each.graph, load_target(preset)));
    }
  }
}

TEST_CASE("each quicker mapping is exact on the RTL", "[backend][rtl]") {
  for (const Case& each : cases()) {
    CAPTURE(each.name);
    const std::vector<Value> inputs = random_inputs(each.graph, 1);
    const bool is_same = run_checked_on_rtl(compile(each.graph, load_target()), inputs) ==
                         run_reference(each.graph, inputs);
    CHECK(is_same);
  }
}

TEST_CASE("the images of a batch share their packed weights", "[backend]") {
  const std::string layer = "type: conv, kernel: 3, filters: 64";
  const Graph batch = one_layer("6, 5, 5, 64", layer);
  const Program program = compile(batch, load_target());
  const Program single = compile(one_layer("1, 5, 5, 64", layer), load_target());
  CHECK(program.constants.size() < single.constants.size() * 3 / 2);
  check_on_isa(batch, program);
}

}  // namespace systolix
