#include <nlohmann/json.hpp>
#include <regex>
#include <sstream>

#include "core/ir/graph_format.h"
#include "core/ir/graph_text.h"
#include "core/support/file.h"
#include "core/support/process.h"
#include "tests/cli/shell.h"
#include "verify/random/builder.h"
#include "verify/random/graph.h"

namespace systolix {
namespace {

using nlohmann::json;

json json_of(const Shell& shell, const std::string& arguments) {
  return json::parse(shell.output_of(arguments + " --json"));
}

// Operators 0 to 5, each of which is the first to use some part of the datapath.
Graph datapath_tour() {
  using random_graphs::operation;
  constexpr DataType kType = DataType::kInt8;
  random_graphs::Builder builder(1);
  const Shape shape{1, 4, 4, 4};
  const Quantization unit{{1.0F / 64}, {0}};
  TensorId x = builder.input(kType, shape, unit);
  for (const int size : {1, 3}) {
    const WindowAxis axis{.size = size, .padding = size / 2};
    const TensorId weights = builder.constant(kType, {4, size, size, 4}, unit);
    const TensorId biases = builder.integers({4}, {0, 0, 0, 0});
    x = builder.add_fitted(operation(OpKind::kConv2d, {x, weights, biases}, Window{axis, axis}),
                           shape, kType, 1);
  }
  x = builder.add_alike(operation(OpKind::kMaxPool2d, {x}, Window{{2}, {2}}), shape);
  for (const OpKind kind : {OpKind::kMul, OpKind::kAdd}) {
    x = builder.add_fitted(operation(kind, {x, builder.constant(kType, shape, unit)}), shape, kType,
                           1);
  }
  builder.add_fitted(operation(OpKind::kAbs, {x}), shape, kType, 1);
  return std::move(builder).finish();
}

// A shell with the tour in tour.sxg, and with an export of the RTL that has one edit.
class EditedRtl : public Shell {
 public:
  EditedRtl(const std::string& file, const std::string& right, const std::string& wrong) {
    write_file(*this / "tour.sxg", serialize_graph(datapath_tour()));
    output_of("export rtl --target tiny -o 'my rtl'");
    std::string text = read_text_file(*this / "my rtl/rtl" / file);
    const size_t at = text.find(right);
    REQUIRE(at != std::string::npos);
    write_file(*this / "my rtl/rtl" / file, text.replace(at, right.size(), wrong));
  }

  Finish verify(const std::string& arguments) const {
    return run("verify --target tiny --rtl 'my rtl' " + arguments,
               "env -u SYSTOLIX_ASSERT SYSTOLIX_CACHE=\"$PWD/cache\"");
  }
};

TEST_CASE("verify sees as many tensors on the RTL as on isa, at the estimated cycles", "[rtl]") {
  const Shell shell;
  const json report =
      json_of(shell, "verify model.tflite --target tiny --seed 3 --check-cycles --junit r.xml");
  CHECK(report["match"] == true);
  CHECK(report["cycles"] == report["estimated_cycles"]);
  const json& rtl = report["comparisons"][0];
  CHECK(rtl["engine"] == "rtl");
  CHECK(rtl["tensors_compared"] > 4);
  CHECK(rtl["tensors_compared"] == report["comparisons"][1]["tensors_compared"]);
  CHECK_THAT(read_text_file(shell / "r.xml"), contains(R"(tests="2" failures="0")"));

  const json stalled = json_of(shell, "verify model.tflite --target tiny --stalls 4");
  CHECK(stalled["cycles"] > stalled["estimated_cycles"]);
}

TEST_CASE("verify refuses options that do not go together", "[cli]") {
  const Shell shell;
  CHECK_THAT(shell.refusal_of("verify model.tflite --random 3"), contains("--random"));
  CHECK_THAT(shell.refusal_of("verify --random 0"), contains("--random"));
  CHECK_THAT(shell.refusal_of("verify model.tflite --check-cycles --stalls 1"), contains("stalls"));
  CHECK_THAT(shell.refusal_of("verify model.tflite --check-cycles --engine isa"), contains("rtl"));
  CHECK_THAT(shell.refusal_of("verify model.tflite --waves w.fst --waves-layer 99"),
             contains("no layer"));
  for (const std::string bad : {"5", "9:2", "-1:2", "1:2x"}) {
    CHECK_THAT(shell.refusal_of("verify model.tflite --waves w.fst --waves-cycles=" + bad),
               contains("FIRST:LAST"));
  }
  for (const std::string bad : {"0/2", "3/2", "1", "a/b"}) {
    CHECK_THAT(shell.refusal_of("verify --random 4 --shard " + bad), contains("I/N"));
  }
}

TEST_CASE("RTL that does not compile is refused with Verilator's message", "[rtl]") {
  const EditedRtl shell("sx_fifo.sv", "endmodule", "wire; endmodule");
  const Finish finish = shell.verify("tour.sxg");
  CHECK(finish.status == 2);
  CHECK_THAT(finish.err, contains("bad-rtl"));
  CHECK_THAT(finish.err, contains("sx_fifo.sv:"));

  write_file(shell / "my rtl/rtl/a; b.sv", "");
  CHECK_THAT(shell.verify("tour.sxg").err, contains("rename"));
}

TEST_CASE("verify reports a failed assertion, with no variable set", "[rtl]") {
  const Finish finish =
      EditedRtl(
          "systolix.sv", "endmodule",
          "never_stores : assert property (@(posedge clk) !rst_n || !m_axi_bvalid);\nendmodule")
          .verify("tour.sxg");
  CHECK(finish.status == 1);
  CHECK_THAT(finish.out, contains("an assertion in the RTL failed") && contains("suspect the RTL"));
  CHECK_THAT(finish.err, contains("never_stores"));
}

TEST_CASE("shards split a run of random graphs", "[cli]") {
  const Shell shell;
  const auto operators = [&](const std::string& shard) {
    return json_of(shell, "verify --random 9 --seed 40 --engine isa " + shard)["operators"]
        .get<int>();
  };
  CHECK(operators("--shard 1/2") + operators("--shard 2/2") == operators(""));
}

TEST_CASE("random graphs on random hardware equal the reference", "[random]") {
  CHECK(json_of(Shell(), "verify --random 400 --engine isa --vary-target")["passed"] == 400);
}

TEST_CASE("a rolling buffer whose writers are rows apart moves nothing unwritten", "[random]") {
  const Shell shell;
  write_file(shell / "g.sxg", serialize_graph(parse_graph(R"(
tensor id=0 shape=1,45,22,68 scales=0.025 zero_points=82
tensor id=1 shape=1,45,22,68 scales=0.13 zero_points=-128
tensor id=2 shape=2,3,3,68 scales=0.03 zero_points=0 constant
tensor id=3 type=int32 shape=2 constant values=14685,21483
tensor id=4 shape=1,45,22,2 scales=0.13 zero_points=-128
tensor id=5 shape=1,45,22,70 scales=0.13 zero_points=-128
tensor id=6 shape=1,42,19,70 scales=0.13 zero_points=-128
input tensor=0
PRELU inputs=0,0 outputs=1
CONV_2D inputs=1,2,3 outputs=4 kernel=3,3 padding=1,1
CONCATENATION inputs=1,4 outputs=5 axis=3
AVERAGE_POOL_2D inputs=5 outputs=6 kernel=4,4
output tensor=6
)")));
  CHECK(json_of(shell,
                "verify g.sxg --engine isa --target tiny --set array.columns=16 "
                "--set on_chip_kib=64 --set max_burst=64 --set pack_dsp=true "
                "--set memory.bytes_per_cycle=29 --set memory.latency_cycles=64")["match"] == true);
}

TEST_CASE("random graphs on the RTL equal the reference and the estimate", "[random][rtl]") {
  const std::string lanes = GENERATE("", "--set wide_lanes=true ");
  const std::string command = "verify --random 20 --target tiny --vary-target " + lanes;
  CHECK(json_of(Shell(), command + "--check-cycles")["passed"] == 20);
  CHECK(json_of(Shell(), command + "--seed 20 --stalls 1")["passed"] == 20);
}

TEST_CASE("many random graphs on random hardware equal the reference", "[random][.full]") {
  CHECK(json_of(Shell(), "verify --random 10000 --engine isa --vary-target")["passed"] == 10000);
}

TEST_CASE("many random graphs on the RTL of many targets", "[random][.full]") {
  const std::vector<std::string> targets{
      "",
      "on_chip_kib=10 banks=1",
      "array.columns=8 on_chip_kib=24 axi_bits=64 banks=2 wide_lanes=true",
      "array.rows=8 on_chip_kib=24 axi_bits=128 max_burst=32 banks=3 wide_lanes=true",
      "array.rows=8 array.columns=8 pack_dsp=true accumulator_depth=32",
      "array.rows=16 on_chip_kib=48 axi_bits=64 banks=8",
      "array.columns=16 on_chip_kib=64 max_burst=64 pack_dsp=true wide_lanes=true",
      "on_chip_kib=20 axi_bits=512 banks=16"};
  for (size_t i = 0; i < targets.size(); ++i) {
    std::string command = "verify --target tiny";
    std::istringstream settings(targets[i]);
    for (std::string setting; settings >> setting;) command += " --set " + setting;
    const auto passed = [&](size_t first, int count, const std::string& mode) {
      return json_of(Shell(), fmt::format("{} --seed {} --random {} {}", command, 1000 * i + first,
                                          count, mode))["passed"];
    };
    CHECK(passed(0, 125, "--check-cycles --vary-target") == 125);
    CHECK(passed(125, 250, fmt::format("--stalls {}", i + 1)) == 250);
  }
}

TEST_CASE("verify names the operator that a datapath fault first spoils", "[rtl][.full]") {
  const auto [op, file, right, wrong] = GENERATE(table<int, const char*, const char*, const char*>({
      {0, "sx_cell.sv", "16'(row_operand_i)", "{8'b0, row_operand_i}"},
      {1, "sx_padder.sv", "{LANES{pad}}", "{LANES{~pad}}"},
      {2, "sx_accumulators.sv", "== COMPUTE_OP_MINIMUM", "!= COMPUTE_OP_MINIMUM"},
      {3, "sx_accumulators.sv", "COMPUTE_OP_MULTIPLY, ", ""},
      {5, "sx_output_stage.sv", "entries[direct_q[1:0]]", "entries[0]"},
  }));
  CAPTURE(file, wrong);
  const Finish finish = EditedRtl(file, right, wrong).verify("tour.sxg --json");
  CHECK(finish.status == 1);
  const json report = json::parse(finish.out);
  CHECK(report["fault"]["culprit"] == "rtl");
  const json& mismatch = report["comparisons"][0]["mismatch"];
  CHECK(mismatch["operator"]["index"] == op);
  CHECK(mismatch["writer"]["cycle"] > 0);
  CHECK(mismatch["writer"]["cycle"] < report["cycles"]);
}

void check_trips(const char* assertion, const char* file, const char* right, const char* wrong) {
  const Finish finish = EditedRtl(file, right, wrong).verify("tour.sxg");
  CHECK(finish.status == 1);
  CHECK_THAT(finish.out + finish.err, contains(assertion));
}

TEST_CASE("a pass that starts before its tokens trips the sequencer's assertion", "[rtl]") {
  check_trips("u_sequencer.no_pass_before_the_tokens", "sx_sequencer.sv",
              "prepared_q && unblocked_q", "prepared_q");
}

TEST_CASE("the streamer, the array and the accumulators have live assertions", "[rtl][.full]") {
  check_trips("u_streamer.loops_end_at_their_last_pixel", "sx_streamer.sv",
              "x_left_q == count_t'(2)", "x_left_q == count_t'(3)");
  check_trips("u_array.rows_load_in_order", "sx_weight_loader.sv", "<< step.row",
              "<< (step.row ^ 1)");
  check_trips("u_accumulators.pass_finds_its_whole_bias", "sx_compute_engine.sv",
              "(row_strobes.bias)", "(1'b0)");
}

TEST_CASE("a random failure is shrunk, and its command repeats it", "[rtl][.full]") {
  const EditedRtl shell("sx_padder.sv", "{LANES{pad}}", "{LANES{~pad}}");
  const Finish finish = shell.verify("--random 50 --vary-target -o \"it's\" --junit r.xml --json");
  CHECK(finish.status == 1);
  const json failure = json::parse(finish.out)["failures"].at(0);
  CHECK(deserialize_graph(read_file(shell / failure["file"])).operators.size() == 1);
  CHECK_THAT(read_text_file(shell / "r.xml"), contains(R"(<failure type="mismatch")"));

  const std::string arguments = failure["command"].get<std::string>().substr(sizeof "systolix");
  const Finish again = shell.run(arguments + " --json", "SYSTOLIX_CACHE=\"$PWD/cache\"");
  CHECK(json::parse(again.out)["fault"] == failure["fault"]);
}

TEST_CASE("a hang says what each engine waits for", "[rtl][.full]") {
  const Finish finish =
      EditedRtl("systolix.sv", ".compute_done_i(compute_done)", ".compute_done_i(1'b0)")
          .verify("tour.sxg");
  CHECK(finish.status == 1);
  CHECK_THAT(finish.out, contains("[hang]"));
  CHECK_THAT(finish.out, contains("the transfer engine is at instruction"));
  CHECK_THAT(finish.out, contains("since it has its tokens"));
  CHECK_THAT(finish.out, contains("suspect the RTL"));
}

TEST_CASE("RTL that works for ever is stopped", "[rtl][.full]") {
  const Finish finish =
      EditedRtl("sx_sequencer.sv", "tap_x_q + 1'b1", "tap_x_q").verify("tour.sxg");
  CHECK(finish.status == 1);
  CHECK_THAT(finish.out, contains("runs away") && contains("the compute engine"));
}

TEST_CASE("slower RTL passes, unless cycles are checked", "[rtl][.full]") {
  const EditedRtl shell("sx_token_counter.sv", "assign covered_o =",
                        "logic was_q;\n always_ff @(posedge clk_i) was_q <= !balance_q[BITS-1];\n"
                        "assign covered_o = was_q &&");
  const Finish finish = shell.verify("tour.sxg");
  CHECK(finish.status == 0);
  CHECK_THAT(finish.out, contains("first in the layer of operator 0 (CONV_2D)"));
  CHECK(shell.verify("tour.sxg --check-cycles").status == 1);
}

TEST_CASE("the exported bench passes at the estimated cycles, and can fail", "[rtl][.full]") {
  const Shell shell;
  uint32_t seed = 0;
  for (json report; report["segments"] != 2 || report["cycles"] > 100'000; ++seed) {
    write_file(shell / "two.sxg", serialize_graph(random_graph(seed)));
    report = json_of(shell, "estimate two.sxg --target tiny");
  }
  shell.output_of("export testbench two.sxg --target tiny --set memory.bytes_per_cycle=3 -o bench");
  Process(
      {"verilator", "--binary", "--top-module", "sx_tb", "-f", "files.f", "-MAKEFLAGS", "CURDIR=."},
      shell / "bench")
      .finish();
  const auto simulate = [&] {
    return Process({shell / "bench/obj_dir/Vsx_tb"}, shell / "bench").finish();
  };
  const std::string log = simulate();
  CAPTURE(log);
  CHECK(std::regex_search(log, std::regex(R"(1 takes (\d+) cycles; the estimate is \1\nPASS)")));

  std::string image = read_text_file(shell / "bench/images/after_1.hex");
  image[0] = image[0] == '0' ? '1' : '0';
  write_file(shell / "bench/images/after_1.hex", image);
  CHECK_THAT(error_of(simulate).what(), contains("After segment 1"));
}

TEST_CASE("waves cover the chosen cycles or layer", "[rtl][.full]") {
  const Shell shell;
  write_file(shell / "tour.sxg", serialize_graph(datapath_tour()));
  const auto cycles_in = [&](const std::string& window) {
    shell.output_of("verify tour.sxg --target tiny --waves w.vcd " + window);
    std::istringstream lines(read_text_file(shell / "w.vcd"));
    int edges = 0;
    for (std::string line; std::getline(lines, line);) edges += line.starts_with('#') ? 1 : 0;
    return edges / 2;
  };
  CHECK(cycles_in("--waves-cycles 100:119") == 20);
  const int layer = cycles_in("--waves-layer 2");
  CHECK(layer > 0);
  CHECK(layer < cycles_in("") / 2);
}

}  // namespace
}  // namespace systolix
