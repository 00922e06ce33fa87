#include "frontend/synthetic/synthetic.h"

#include <algorithm>
#include <set>

#include "core/support/file.h"
#include "core/support/text.h"
#include "runtime/reference.h"
#include "tests/support/test.h"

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
