#include <nlohmann/json.hpp>

#include "core/support/file.h"
#include "runtime/npy.h"
#include "tests/cli/shell.h"
#include "tests/support/fixtures.h"

namespace systolix {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

json json_of(const Shell& shell, const std::string& arguments) {
  return json::parse(shell.output_of(arguments + " --json"));
}

Value zeros(DataType type, const Shape& shape) {
  return {type, shape, Bytes(std::vector<uint8_t>(element_count(shape) * size_of(type)))};
}

}  // namespace

TEST_CASE("every command has help, and a wrong one is a usage error", "[cli]") {
  const Shell shell;
  for (const std::string name :
       {"compile", "run", "estimate", "verify", "inspect", "disasm", "asm"}) {
    CHECK_THAT(shell.output_of("--help"), contains(name));
    CHECK_THAT(shell.output_of(name + " --help"), contains("--json"));
    CHECK_THAT(shell.refusal_of(name), contains(name + " --help"));
  }
  CHECK_THAT(shell.refusal_of(""), contains("a command is needed"));
  CHECK_THAT(shell.refusal_of("verify model.tflite --engine fast"), contains("systemc"));
  CHECK_THAT(shell.refusal_of("--help >/dev/full"), contains("cannot write to stdout"));
}

TEST_CASE("compile and estimate agree, and the layers sum to the total", "[cli]") {
  const Shell shell;
  const json compiled = json_of(shell, "compile model.tflite -o 'a folder/p.sxb'");
  CHECK(compiled["macs"] == 768'240);
  CHECK(compiled["host_macs"] == 0);
  CHECK(compiled["host_operators"] == json::array());
  CHECK(compiled["dram_bytes"] > 32 * 32);
  int64_t cycles = 0;
  for (const json& layer : compiled["layers"]) cycles += layer["cycles"].get<int64_t>();
  CHECK(compiled["cycles"] == cycles);
  CHECK(json_of(shell, "estimate model.tflite")["cycles"] == cycles);
  CHECK(json_of(shell, "estimate 'a folder/p.sxb'")["layers"] == compiled["layers"]);

  const std::string text = shell.output_of("estimate model.tflite");
  for (const char* part : {"DEPTHWISE_CONV_2D", "SOFTMAX", "inferences/s", "1 segment"}) {
    CHECK_THAT(text, contains(part));
  }
  shell.output_of("compile model.tflite -o again.sxb");
  CHECK(read_file(shell / "again.sxb") == read_file(shell / "a folder/p.sxb"));
}

TEST_CASE("every engine writes the same output, in the estimated cycles", "[cli][rtl]") {
  const Shell shell;
  const json compiled = json_of(shell, "compile model.tflite --target tiny -o p.sxb");
  CHECK_THAT(shell.output_of("run model.tflite --engine reference --input x.npy -o reference"),
             contains("reference/output_0.npy"));
  for (const std::string engine : {"isa", "rtl", "systemc"}) {
    const json run =
        json_of(shell, fmt::format("run -i image=x.npy p.sxb --engine {0} -o {0}", engine));
    CHECK(run["cycles"] == compiled["cycles"]);
    CHECK(read_file(shell / engine / "output_0.npy") ==
          read_file(shell / "reference/output_0.npy"));
  }
}

TEST_CASE("the option --dump writes the tensors that the engine has", "[cli]") {
  const Shell shell;
  shell.output_of("run model.tflite -i x.npy -o out --dump isa");
  shell.output_of("run model.tflite -i x.npy -o out --dump reference --engine reference");
  CHECK(std::distance(fs::directory_iterator(shell / "reference"), {}) == 9 + 1);  // the ledger
  CHECK(fs::exists(shell / "isa/tensor_12.npy"));  // which never leaves the chip
  for (const fs::directory_entry& entry : fs::directory_iterator(shell / "isa")) {
    const fs::path& file = entry.path();
    if (file.extension() != ".npy") continue;
    CHECK(read_file(file) == read_file(shell / "reference" / file.filename()));
  }
}

TEST_CASE("inputs go by name or in order", "[cli]") {
  const Shell shell;
  const std::vector<Fixture> all = fixtures("SUB");
  const Fixture& sub = *std::find_if(all.begin(), all.end(),
                                     [](const Fixture& each) { return each.inputs.size() == 2; });
  shell.write("sub.tflite", sub.model);
  write_npy(shell / "a.npy", sub.inputs[0]);
  write_npy(shell / "b=1.npy", sub.inputs[1]);
  const Graph graph = sub.import();
  const std::string second = graph.tensors[graph.inputs[1].tensor].name;
  for (const std::string& inputs :
       {std::string("-i 0=a.npy -i b=1.npy"), "-i '" + second + "=b=1.npy' -i a.npy"}) {
    shell.output_of("run sub.tflite -o out " + inputs);
    CHECK(read_npy(shell / "out/output_0.npy").bytes == sub.outputs[0].bytes);
    fs::remove_all(shell / "out");
  }
  CHECK_THAT(shell.refusal_of("run sub.tflite -o out -i a.npy"), contains("takes 2 inputs, not 1"));
  CHECK_THAT(shell.refusal_of("run sub.tflite -o out -i a.npy -i c=a.npy"), contains(second));
}

TEST_CASE("the options --shape and --cut-at change where the graph begins and ends", "[cli]") {
  const Shell shell;
  shell.write("open.tflite", unusual_fixture("open_axes").model);
  CHECK_THAT(shell.refusal_of("estimate open.tflite"), contains("--shape"));
  CHECK_THAT(shell.refusal_of("estimate open.tflite --shape 1x6x7x3"), contains("with commas"));
  CHECK(json_of(shell, "estimate open.tflite --shape '(1, 6, 7, 3)'")["inputs"][0]["shape"] ==
        json{1, 6, 7, 3});

  const json cut = json_of(shell, "estimate model.tflite --cut-at 12,17");
  CHECK(cut["outputs"].size() == 2);
  CHECK(cut["host_operators"].empty());
}

TEST_CASE("bad models and inputs are refused with their cause", "[cli]") {
  const Shell shell;
  shell.write("half.tflite", Bytes(read_file(shell / "model.tflite")).slice(0, 10'000));
  shell.write("float.tflite", unusual_fixture("float_layer").model);
  write_npy(shell / "float.npy", zeros(DataType::kFloat32, {1, 32, 32, 1}));
  write_npy(shell / "small.npy", zeros(DataType::kInt8, {1, 28, 28, 1}));
  write_npy(shell / "unbatched.npy", zeros(DataType::kInt8, {32, 32, 1}));

  CHECK_THAT(shell.refusal_of("compile half.tflite -o p.sxb"), contains("truncated"));
  CHECK_THAT(shell.refusal_of("compile float.tflite -o p.sxb"), contains("float32"));
  CHECK_THAT(shell.refusal_of("compile none.tflite -o p.sxb"), contains("No such file"));
  CHECK_THAT(shell.refusal_of("compile model.tflite -o ./model.tflite"), contains("overwrite"));
  CHECK_THAT(shell.refusal_of("compile model.tflite -o p.sxb --set rows=8"),
             contains("array.rows"));
  CHECK_THAT(shell.refusal_of("run model.tflite -o out -i float.npy"),
             contains("has type float32, but input 'image' takes int8; quantize"));
  CHECK_THAT(shell.refusal_of("run model.tflite -o out -i small.npy"),
             contains("has shape [1,28,28,1], but input 'image' takes [1,32,32,1]"));
  CHECK_THAT(shell.refusal_of("run model.tflite -o out -i model.tflite"), contains("not a .npy"));
  write_file(shell / "plain", "");
  CHECK_THAT(shell.refusal_of("run model.tflite -o plain -i x.npy"), contains("not a folder"));
  shell.output_of("run model.tflite -o out -i unbatched.npy");
}

TEST_CASE("a program keeps its hardware, but not its memory or clock", "[cli]") {
  const Shell shell;
  const json compiled = json_of(shell, "compile model.tflite --target tiny -o p.sxb");
  CHECK_THAT(shell.refusal_of("run p.sxb --target default -i x.npy -o out"),
             contains("array.rows is 4, not 16"));
  CHECK(json_of(shell, "estimate p.sxb --target tiny --set clock_mhz=50")["milliseconds"] >
        compiled["milliseconds"]);
  CHECK(json_of(shell, "estimate p.sxb --set memory.bytes_per_cycle=1")["cycles"] >
        compiled["cycles"]);

  shell.write("half.sxb", Bytes(read_file(shell / "p.sxb")).slice(0, 1000));
  CHECK_THAT(shell.refusal_of("run half.sxb -i x.npy -o out"), contains("truncated"));
  CHECK_THAT(shell.refusal_of("estimate p.sxb --cut-at 12"), contains("already compiled"));
  CHECK_THAT(shell.refusal_of("verify p.sxb"), contains("needs the .tflite model"));
  CHECK_THAT(shell.refusal_of("disasm model.tflite"), contains("not a program"));
}

TEST_CASE("a full disk leaves the earlier file, and no part of the new one", "[cli]") {
  const Shell shell;
  write_file(shell / "out/p.sxb", "earlier");
  // The limit on a file's size stands in for the disk's.
  const Finish finish =
      shell.run("compile model.tflite -o out/p.sxb", "trap '' XFSZ; ulimit -f 2;");
  CHECK(finish.status == 2);
  CHECK_THAT(finish.err, contains("cannot write 'out/p.sxb'"));
  // Without the trap, a signal ends the process in mid-write.
  CHECK(shell.run("compile model.tflite -o out/p.sxb", "ulimit -c 0; ulimit -f 2;").status > 128);
  CHECK(read_text_file(shell / "out/p.sxb") == "earlier");
  CHECK(std::distance(fs::directory_iterator(shell / "out"), {}) == 1);
}

TEST_CASE("asm undoes disasm", "[cli]") {
  const Shell shell;
  shell.output_of("compile model.tflite --target ecp5 -o p.sxb");
  shell.output_of("disasm p.sxb >p.s");
  shell.output_of("asm p.s -o q.sxb");
  CHECK(read_file(shell / "p.sxb") == read_file(shell / "q.sxb"));
  CHECK_THAT(shell.refusal_of("asm p.s --target default -o r.sxb"), contains("wrong-target"));
  CHECK(json_of(shell, "disasm p.sxb")["segments"][0]["transfers"][0].contains("length"));
}

TEST_CASE("the manual's assembly example runs", "[cli]") {
  const Shell shell;
  const std::string page = read_text_file(fs::path(SYSTOLIX_SOURCE_DIR) / "docs/assembly.md");
  const size_t start = page.find("```\n") + 4;
  write_file(shell / "double.s", page.substr(start, page.find("```", start) - start));
  const Bytes x(std::vector<int8_t>{1, 2, 3, 4, -5, 6, 7, 100});
  write_npy(shell / "x.npy", {DataType::kInt8, {2, 4}, x});
  shell.output_of("asm double.s --target tiny -o double.sxb");
  shell.output_of("run double.sxb --input x.npy -o out");
  CHECK(read_npy(shell / "out/output_0.npy").bytes ==
        Bytes(std::vector<int8_t>{2, 4, 6, 8, -10, 12, 14, 127}));
}

TEST_CASE("inspect says where each operator runs, for any model", "[cli]") {
  const Shell shell;
  const json operators =
      json_of(shell, "inspect model.tflite")["models"][0]["subgraphs"][0]["operators"];
  CHECK(operators.front()["runs_on"] == "array");
  CHECK(operators.back()["runs_on"] == "vector");
  CHECK_THAT(shell.output_of("inspect model.tflite --target tiny --csv"),
             contains(",host,the target has no wide_lanes"));
  CHECK_THAT(shell.output_of("inspect model.tflite"), contains("input 0 'image'"));
  CHECK_THAT(shell.output_of("inspect model.tflite --csv"), contains(",102400,array,"));

  shell.write("=float.tflite", unusual_fixture("float_layer").model);
  CHECK_THAT(shell.output_of("inspect =float.tflite"), contains("unsupported"));
  const std::string table = shell.output_of("inspect model.tflite =float.tflite --csv");
  CHECK_THAT(table, contains("Operator,model.tflite,'=float.tflite\n"));
  CHECK_THAT(table, contains("\nSOFTMAX,1,0\n"));
  CHECK_THAT(table, contains("\nCompiles,yes,no\n"));
}

TEST_CASE("an option that would check nothing is refused", "[cli]") {
  const Shell shell;
  CHECK_THAT(shell.refusal_of("run model.tflite -i x.npy -o o --rtl mine"),
             contains("--engine rtl"));
  CHECK_THAT(shell.refusal_of("verify model.tflite --engine isa --stalls 1"),
             contains("--engine rtl"));
  CHECK_THAT(shell.refusal_of("verify --random 2 --shard 5/8 --engine isa"),
             contains("has none of the 2"));
}

TEST_CASE("the option --dump-ir writes a file for each stage, and changes no program", "[cli]") {
  const Shell shell;
  shell.output_of("compile model.tflite -o plain.sxb");
  shell.output_of("compile model.tflite -o dumped.sxb --dump-ir stages");
  CHECK(read_file(shell / "plain.sxb") == read_file(shell / "dumped.sxb"));
  CHECK_THAT(read_text_file(shell / "stages/01-imported.txt"), contains("DEPTHWISE_CONV_2D"));
}

TEST_CASE("only the RTL engines need a home folder", "[cli]") {
  const std::string homeless = "HOME= XDG_CACHE_HOME= SYSTOLIX_CACHE=";
  CHECK(Shell().run("verify model.tflite --engine isa", homeless).status == 0);
  CHECK_THAT(Shell().run("verify model.tflite", homeless).err, contains("set SYSTOLIX_CACHE"));
}

}  // namespace systolix
