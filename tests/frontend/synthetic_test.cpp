#include "frontend/synthetic/synthetic.h"

#include <algorithm>
#include <set>

#include "core/support/file.h"
#include "core/support/text.h"
#include "runtime/reference.h"
#include "tests/support/test.h"
#include "verify/random/graph.h"

namespace systolix {
namespace {

constexpr std::string_view kHeader =
    "Layer name, IFMAP Height, IFMAP Width, Filter Height, Filter Width, Channels, Num Filter, "
    "Strides,\n";

// Layers and MACs.
std::pair<size_t, int64_t> size_of_topology(std::string_view text) {
  const Graph graph = read_topology(text, "t.csv").graph;
  int64_t macs = 0;
  for (const Operator& op : graph.operators) macs += mac_count(graph, op);
  return {graph.operators.size(), macs};
}

std::string topology_error(const std::string& text) {
  const Error error = error_of([&] { read_topology(text, "t.csv"); });
  CHECK(error.code() == "bad-topology");
  return error.what();
}

std::string list_error(const std::string& layers) {
  const Error error =
      error_of([&] { read_layer_list("input: [1, 8, 8, 3]\nlayers:\n" + layers, "l.yaml"); });
  CHECK(error.code() == "bad-layer-list");
  return error.what();
}

std::string operators_of(const Graph& graph) {
  std::string names;
  for (const Operator& op : graph.operators) names.append(name_of(op.kind)).append(" ");
  return names;
}

// Every result of some size has many values, and few of them are cut off.
void check_well_spread(const std::string& list) {
  const Graph graph = read_layer_list(list, "");
  run_reference(graph, random_inputs(graph, 1),
                [&](const Operator& op, TensorId id, const Value& value) {
                  const std::span<const int8_t> elements = value.bytes.as<int8_t>();
                  if (elements.size() < 32) return;
                  CAPTURE(op.origin, name_of(op.kind));
                  const auto saturated = std::ranges::count_if(elements, [&](int8_t x) {
                    return (x == -128 || x == 127) && x != graph.tensors[id].zero_point();
                  });
                  CHECK(saturated <= std::ssize(elements) / 10);
                  CHECK(std::set(elements.begin(), elements.end()).size() >=
                        (elements.size() < 1000 ? 5 : 32));
                });
}

// As a spreadsheet or a person might save the file again.
std::vector<std::string> resaved(const std::string& text) {
  std::string semicolons = text;
  std::ranges::replace(semicolons, text.find(',') == std::string::npos ? '\t' : ',', ';');
  const std::string rows = text.substr(text.find('\n') + 1);
  const std::string header = text.substr(text.starts_with('\xef') ? 3 : 0);
  return {text, semicolons, lower_case(text), "My network, 3 May\n\n" + header, rows};
}

}  // namespace

TEST_CASE("a layer list becomes a graph whose values stay alive", "[frontend]") {
  const Graph graph =
      read_layer_list(read_text_file(SYSTOLIX_SOURCE_DIR "/examples/layers.yaml"), "");
  REQUIRE(graph.operators.size() == 9);
  CHECK(mac_count(graph, graph.operators[0]) == 48 * 48 * 16 * 27);
  CHECK(graph.operators[4].inputs[1] == graph.operators[0].outputs[0]);
  CHECK(graph.output(graph.operators[6]).shape == Shape{1, 12, 12, 64});

  std::vector<uint8_t> ramp(size_t{96} * 96 * 3);
  for (size_t i = 0; i < ramp.size(); ++i) ramp[i] = i * 37;
  const Value input{DataType::kInt8, {1, 96, 96, 3}, Bytes(ramp)};
  run_reference(graph, std::span(&input, 1), [](const Operator&, TensorId, const Value& value) {
    CHECK(std::set(value.bytes.begin(), value.bytes.end()).size() > 5);
  });
}

TEST_CASE("a layer list's branches are outputs, and its windows may be oblong", "[frontend]") {
  const Graph graph = read_layer_list(
      "input: [2, 9, 9, 4]\nlayers:\n"
      "- {type: Depthwise, kernel: [3, 1], dilation: 2, stride: [1, 2], multiplier: '2', padding: "
      "valid}\n"
      "- {type: dense, units: 5, from: input}",
      "");
  REQUIRE(graph.outputs.size() == 2);
  CHECK(graph.tensors[graph.outputs[0].tensor].shape == Shape{2, 5, 5, 8});
  CHECK(graph.tensors[graph.outputs[1].tensor].shape == Shape{2, 5});
}

TEST_CASE("attention and layer norm have the converter's operators", "[frontend]") {
  const auto graph_of = [](const std::string& layer) {
    return read_layer_list("input: [2, 10, 12]\nlayers: [" + layer + "]", "");
  };
  const Graph attention = graph_of("{type: attention, heads: 3, head_size: 5}");
  CHECK(
      operators_of(attention) ==
      "FULLY_CONNECTED RESHAPE TRANSPOSE FULLY_CONNECTED RESHAPE TRANSPOSE BATCH_MATMUL MUL "
      "SOFTMAX FULLY_CONNECTED RESHAPE TRANSPOSE BATCH_MATMUL TRANSPOSE RESHAPE FULLY_CONNECTED ");
  CHECK(attention.output(attention.operators[6]).shape == Shape{2, 3, 10, 10});
  CHECK(mac_count(attention, attention.operators[6]) == 2 * 3 * 10 * 10 * 5);
  CHECK(attention.output(attention.operators.back()).shape == Shape{2, 10, 12});

  const Graph shared_width = graph_of("{type: attention, heads: 3}");
  CHECK(shared_width.output(shared_width.operators[2]).shape == Shape{2, 3, 10, 4});
  CHECK(operators_of(graph_of("{type: layer_norm}")) ==
        "MEAN SQUARED_DIFFERENCE MEAN ADD RSQRT MUL SUB MUL ADD ");
  const Graph mlp = graph_of("{type: dense, units: 7, activation: gelu}");
  CHECK(operators_of(mlp) == "FULLY_CONNECTED GELU ");
  CHECK(mlp.output(mlp.operators[1]).shape == Shape{2, 10, 7});
}

TEST_CASE("a transformer's values stay well spread, however deep it is", "[frontend]") {
  check_well_spread(read_text_file(SYSTOLIX_SOURCE_DIR "/examples/transformer.yaml"));

  constexpr std::string_view kNormBefore = R"(
- {{type: layer_norm}}
- {{type: attention, heads: 4}}
- {{type: add, with: x{0}, name: a{0}}}
- {{type: layer_norm}}
- {{type: dense, units: 128, activation: gelu}}
- {{type: dense, units: 64}}
- {{type: add, with: a{0}, name: x{1}}})";
  constexpr std::string_view kNormAfter = R"(
- {{type: attention, heads: 4}}
- {{type: add, with: x{0}}}
- {{type: layer_norm, name: a{0}}}
- {{type: dense, units: 128, activation: gelu}}
- {{type: dense, units: 64}}
- {{type: add, with: a{0}}}
- {{type: layer_norm, name: x{1}}})";
  for (const std::string_view block : {kNormBefore, kNormAfter}) {
    CAPTURE(block);
    std::string list = "input: [1, 98, 40]\nlayers:\n- {type: dense, units: 64, name: x0}";
    for (int i = 0; i < 12; ++i) list += fmt::format(fmt::runtime(block), i, i + 1);
    check_well_spread(list);
  }
}

TEST_CASE("a mistake in a transformer's layer says what to change", "[frontend]") {
  CHECK_THAT(list_error("- {type: attention, heads: 1}"), contains("put {type: tokens} before it"));
  const auto error = [](const std::string& layer) {
    return list_error("- {type: tokens}\n- {type: " + layer + "}");
  };
  CHECK_THAT(error("attention"), contains(":4: the key 'heads' is missing"));
  CHECK_THAT(error("attention, heads: 2"), contains("2 heads do not divide the width of 3"));
  CHECK_THAT(error("attention, heads: 1, head_size: 0"), contains("head_size is '0'"));
  CHECK_THAT(error("attention, heads: 99999, head_size: 99999"), contains("the limit is"));
  CHECK_THAT(error("layer_norm, activation: relu"), contains("unknown key 'activation'"));
  CHECK_THAT(error("tokens"), contains("needs an input of [batch, height, width, channels]"));
}

TEST_CASE("a mistake in a layer list names its line", "[frontend]") {
  CHECK_THAT(list_error("- {type: conv, kernel: 3}"),
             contains("l.yaml:3: the key 'filters' is missing"));
  CHECK_THAT(list_error("- type: max_pool\n  kernel: 2\n  strides: 2"),
             contains(":5: unknown key 'strides'"));
  CHECK_THAT(list_error("- {type: lstm}"), contains("one of conv, depthwise"));
  CHECK_THAT(list_error("- {type: dense, units: 0}"), contains("positive"));
  CHECK_THAT(list_error("- {type: add, with: stem}"), contains("no earlier layer is named 'stem'"));
  CHECK_THAT(list_error("- {type: max_pool, kernel: 9, padding: valid}"), contains("window of 9"));
  CHECK_THAT(list_error("- {type: dense, units: 4}\n- {type: max_pool, kernel: 2}"),
             contains(":4: the layer needs"));
  CHECK_THAT(list_error("- {type: dense, units: 2000000000}"), contains("l.yaml:3"));
}

TEST_CASE("a topology's rows are layers, in every form that it is saved in", "[frontend]") {
  const std::string text = std::string(kHeader) +
                           ",,,,\n  Conv1,\xc2\xa0"
                           "8, 8, 3, 3, 2, 4, 2, # rounds up\r\n\"FC, last\",1,1,1,1,10,5,1";
  for (const std::string& form : resaved(text)) {
    CAPTURE(form);
    CHECK(size_of_topology(form) == std::pair<size_t, int64_t>{2, 4 * 4 * 9 * 2 * 4 + 50});
  }
  const Graph reordered = read_topology("K,Layer,M,N\n16,a,3,5", "").graph;
  CHECK(reordered.output(reordered.operators[0]).shape == Shape{3, 5});
  CHECK(reordered.output(reordered.operators[0]).name == "a");
}

TEST_CASE("a topology's names are found in any column", "[frontend]") {
  const std::string titles =
      "Strides,Num Filter,Channels,Filter Width,Filter Height,IFMAP Width,IFMAP Height";
  for (const std::string& text : {"," + titles + ",Layer name\n,1,1,4,3,3,8,8,b#2_DP # second",
                                  "Type,Name," + titles + "\nconv,b#2_DP,1,1,4,3,3,8,8",
                                  "Layer,Op name," + titles + "\n1,b#2_DP,1,1,4,3,3,8,8",
                                  "No.," + titles + ",Operator\n7,1,1,4,3,3,8,8,b#2_DP"}) {
    CAPTURE(text);
    const Graph graph = read_topology(text, "").graph;
    CHECK(graph.operators.at(0).kind == OpKind::kDepthwiseConv2d);
    CHECK(graph.output(graph.operators[0]).name == "b#2_DP");
  }
  CHECK_THAT(topology_error("Layer,K,Rows,N\na,1,2,3"), contains("N out of its usual place"));
  CHECK_THAT(topology_error("Layer,Kind," + titles + "\n1,DP,1,1,4,3,3,8,8"),
             contains("not the layer's name"));

  for (const char* cell : {"c #DP old", "c# DP old"}) {
    const Graph graph = read_topology(titles + ",Name\n1,1,4,3,3,8,8," + cell, "").graph;
    CHECK(graph.operators.at(0).kind == OpKind::kConv2d);
    CHECK(graph.output(graph.operators[0]).name == "c");
  }
}

TEST_CASE("the input of a matrix row is one sample", "[frontend]") {
  const Graph graph = read_topology("a,1,4,8\nb,3,4,8", "").graph;
  CHECK(graph.input(graph.operators.at(0)).shape == Shape{1, 8});
  CHECK(graph.input(graph.operators.at(1)).shape == Shape{1, 3, 8});
}

TEST_CASE("only DP makes a row depthwise, and what is not used is noted", "[frontend]") {
  const Topology topology = read_topology(
      std::string(kHeader) + "a_DP,8,8,3,3,4,1,1\nb_dw,8,8,3,3,4,1,1\nc,8,8,1,1,4,4,1,2:4", "");
  CHECK(topology.graph.operators[0].kind == OpKind::kDepthwiseConv2d);
  CHECK(topology.graph.operators[1].kind == OpKind::kConv2d);
  REQUIRE(topology.notes.size() == 2);
  CHECK_THAT(topology.notes[0], contains("line 4: the sparsity column is unused"));
  CHECK_THAT(topology.notes[1], contains("line 3: this looks depthwise"));
}

TEST_CASE("a row that cannot be read is never skipped", "[frontend]") {
  const std::string header(kHeader);
  CHECK_THAT(topology_error(header + "a,8,8x,3,3,4,1,1"), contains("t.csv:2: IFMAP Width is '8x'"));
  CHECK_THAT(topology_error(header + "a,8,8,3"), contains(":2: Filter Width is missing"));
  CHECK_THAT(topology_error(header + "a,8,8,3,3,4,1,1\n\nTotal"), contains("t.csv:4"));
  CHECK_THAT(topology_error(header + "a 8 8 3 3 4 1 1\nb,8,8,3,3,4,1,1"), contains("t.csv:2"));
  CHECK_THAT(topology_error("a,8,8,3,3,4,1,0"), contains("t.csv:1: Strides is '0'"));
  CHECK_THAT(topology_error("a,2,2,3,3,4,1,1"), contains("window of 3"));
  CHECK_THAT(topology_error("a,1,2,3\nTotal,1,2,3"), contains("totals"));
  CHECK_THAT(topology_error("a,1,1.000,3"), contains("N is '1.000'"));
  CHECK_THAT(topology_error(header), contains("no row"));
}

TEST_CASE("SCALE-Sim's own topologies have their known sizes", "[frontend]") {
  const std::optional<std::filesystem::path> models = shared_models();
  if (!models) return;
  const std::pair<const char*, std::pair<size_t, int64_t>> files[] = {
      {"GEMM_mnk/gpt2.csv", {6, 20'686'307'328}},
      {"conv_nets/Resnet50.csv", {54, 3'479'536'384}},
      {"conv_nets/UNet_maestro.csv", {23, 151'583'856'896}},
      {"conv_nets/mobilenet.csv", {27, 565'519'488}},
      {"conv_nets/mobilnet_paper.csv", {28, 551'539'642}},
      {"mlperf/NCF_recommendation_short.csv", {6, 5'522'704}},
      {"sparsity/gemm.csv", {2, 320}},
      {"translation/gpt2.csv", {6, 20'686'307'328}}};
  for (const auto& [name, size] : files) {
    CAPTURE(name);
    for (const std::string& form : resaved(read_text_file(*models / "../topologies" / name))) {
      CHECK(size_of_topology(form) == size);
    }
  }
}

}  // namespace systolix
