// No command destroys a user's file, and none leaves an earlier run's results beside new ones.
#include <map>

#include "core/support/file.h"
#include "runtime/npy.h"
#include "tests/cli/shell.h"

namespace systolix {
namespace {

namespace fs = std::filesystem;

// The text of every file below a folder, hidden ones too.
std::map<std::string, std::string> snapshot(const fs::path& folder) {
  std::map<std::string, std::string> files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    files[entry.path().lexically_relative(folder)] =
        entry.is_directory() ? "" : read_text_file(entry.path());
  }
  return files;
}

std::vector<std::string> visible_names(const fs::path& folder) {
  std::vector<std::string> names;
  for (const auto& [name, text] : snapshot(folder)) {
    if (!name.starts_with('.')) names.push_back(name);
  }
  return names;
}

void append(const fs::path& file, const std::string& text) {
  write_file(file, read_text_file(file) + text);
}

TEST_CASE("an export refuses to replace an edited file, unless it is forced to", "[cli]") {
  const auto [command, file] = GENERATE(table<std::string, std::string>({
      {"export rtl", "rtl/sx_fifo.sv"},
      {"export c model.tflite", "main.c"},
      {"export testbench model.tflite", "sx_tb.sv"},
  }));
  const Shell shell;
  shell.output_of(command + " --target ecp5 -o mine");
  shell.output_of(command + " --target tiny -o mine");
  const auto exported = snapshot(shell / "mine");

  append(shell / "mine" / file, "// mine\n");
  const auto edited = snapshot(shell / "mine");
  CHECK_THAT(shell.refusal_of(command + " --target ecp5 -o mine"),
             contains(file + "' has changed") && contains("--force"));
  CHECK(snapshot(shell / "mine") == edited);

  shell.output_of(command + " --target tiny -o mine --force");
  CHECK(snapshot(shell / "mine") == exported);
}

TEST_CASE("an export replaces neither a user's own file nor another kind of export", "[cli]") {
  const Shell shell;
  write_file(shell / "own/files.f", "mine");
  CHECK_THAT(shell.refusal_of("export rtl -o own"), contains("files.f' exists"));
  shell.output_of("export rtl -o rtl");
  CHECK_THAT(shell.refusal_of("export c model.tflite -o rtl"), contains("README.md' exists"));

  // Without its ledger, as after a copy that left out hidden files, the same export loses nothing.
  fs::remove(shell / "rtl/.systolix-rtl");
  shell.output_of("export rtl -o rtl");

  shell.output_of("export c model.tflite -o rtl --force");
  shell.output_of("export c model.tflite -o c");
  CHECK(snapshot(shell / "rtl") == snapshot(shell / "c"));
}

TEST_CASE("synth does not put its copy of the RTL over an edited one", "[cli]") {
  const Shell shell;
  shell.output_of("export rtl --target tiny -o mine");
  append(shell / "mine/rtl/sx_fifo.sv", "// mine\n");
  const std::string synth = "synth --target tiny --no-route -o mine";
  CHECK_THAT(shell.refusal_of(synth), contains("sx_fifo.sv' exists"));
  CHECK_THAT(shell.refusal_of(synth + " --rtl mine"), contains("would overwrite the input"));
}

TEST_CASE("synth keeps earlier results, and files that are edited while it runs", "[cli]") {
  const Shell shell;
  // In place of Yosys: it runs $ALSO, and then reports a design of no cells.
  write_file(shell / "yosys", R"(#!/bin/sh
    echo "$ALSO" >synth.log && eval "$ALSO" &&
    echo '{"creator": "mock", "design": {"num_cells_by_type": {}}}' >stat.json)");
  fs::permissions(shell / "yosys", fs::perms::owner_all);
  const auto synth = [&](const std::string& also) {
    return shell.run("synth --target tiny --no-route -o out",
                     fmt::format("TOP=\"$PWD\" SYSTOLIX_YOSYS=\"$PWD/yosys\" ALSO='{}'", also));
  };
  REQUIRE(synth("true").status == 0);
  const auto good = snapshot(shell / "out");

  CHECK(synth("false").status != 0);
  CHECK(read_text_file(shell / "out/stat.json") == good.at("stat.json"));
  CHECK(read_text_file(shell / "out/failed/synth.log") == "false\n");
  REQUIRE(synth("true").status == 0);
  CHECK(snapshot(shell / "out") == good);

  CHECK_THAT(synth(R"(echo mine >"$TOP/out/synth.ys")").err, contains("synth.ys' has changed"));
  CHECK(read_text_file(shell / "out/synth.ys") == "mine\n");
  CHECK(fs::exists(shell / "out/failed/stat.json"));

  fs::remove(shell / "out/synth.ys");
  append(shell / "out/failed/synth.ys", "# mine\n");
  CHECK_THAT(synth("false").err, contains("yosys failed") && contains("files are not kept"));
}

TEST_CASE("a failed export leaves the earlier one whole", "[cli]") {
  const Shell shell;
  shell.output_of("export c model.tflite --target tiny -o mine");
  const auto before = snapshot(shell / "mine");
  // The limit on a file's size stands in for the disk's. The first files are below it.
  for (const std::string folder : {"mine", "new/folder"}) {
    const Finish finish =
        shell.run("export c model.tflite -o " + folder, "trap '' XFSZ; ulimit -f 32;");
    CHECK_THAT(finish.err, contains("cannot write '" + folder + "/program.c'"));
  }
  CHECK(snapshot(shell / "mine") == before);
  CHECK_FALSE(fs::exists(shell / "new"));
}

TEST_CASE("an export removes what only the earlier one had, and nothing else", "[cli]") {
  const Shell shell;
  const std::string all_in_c = "export c model.tflite -o mine";
  shell.output_of("export c model.tflite --target tiny -o mine");
  shell.output_of(all_in_c);
  CHECK_FALSE(fs::exists(shell / "mine/host"));

  shell.output_of("export c model.tflite --target tiny -o mine");
  write_file(shell / "mine/host/notes.txt", "mine");
  append(shell / "mine/host/steps.cpp", "// mine\n");
  CHECK_THAT(shell.refusal_of(all_in_c), contains("steps.cpp' has changed"));
  shell.output_of(all_in_c + " --force");
  CHECK(visible_names(shell / "mine/host") == std::vector<std::string>{"notes.txt"});
}

TEST_CASE("a run removes an earlier run's results, and nothing else", "[cli]") {
  const Shell shell;
  shell.output_of("run model.tflite -i x.npy --cut-at 12,13,17 -o out --dump dump");
  append(shell / "out/output_1.npy", " ");
  write_file(shell / "out/output_7.npy", "mine");
  REQUIRE(fs::exists(shell / "dump/tensor_17.npy"));

  shell.output_of("run model.tflite -i x.npy --cut-at 12 -o out --dump dump");
  CHECK(visible_names(shell / "out") ==
        std::vector<std::string>{"output_0.npy", "output_1.npy", "output_7.npy"});
  CHECK(visible_names(shell / "dump") == std::vector<std::string>{"tensor_0.npy", "tensor_12.npy"});

  shell.output_of("run model.tflite -i x.npy -o other --dump out");
  CHECK(fs::exists(shell / "out/output_0.npy"));

  // One folder may serve for both. A file that the run reads stays, though an earlier run wrote it.
  shell.output_of("run model.tflite -i x.npy -o both --dump ./both/");
  shell.output_of("run model.tflite -i both/tensor_0.npy -o both");
  CHECK(visible_names(shell / "both") == std::vector<std::string>{"output_0.npy", "tensor_0.npy"});
}

TEST_CASE("a folder of samples does not take our own outputs as samples", "[cli]") {
  const Shell shell;
  shell.write("samples/a.npy", Bytes(read_file(shell / "x.npy")));
  for (int run = 0; run < 2; ++run) {
    shell.output_of("run model.tflite -i samples -o samples --dump samples");
    CHECK(read_npy(shell / "samples/output_0.npy").shape == Shape{1, 5});
  }
}

TEST_CASE("no command writes over a file that it reads", "[cli]") {
  const Shell shell;
  write_file(shell / "t.yaml", "clock_mhz: 50\n");
  shell.write("out/output_0.npy", Bytes(read_file(shell / "x.npy")));
  shell.write("dump/tensor_12.npy", Bytes(read_file(shell / "x.npy")));
  shell.output_of("export rtl -o mine");
  fs::create_symlink("model.tflite", shell / "link");
  const auto before = snapshot(shell / "");
  for (const char* command :
       {"verify model.tflite --engine isa --junit model.tflite",
        "verify model.tflite -i image=x.npy --waves ./x.npy",
        "verify model.tflite --rtl mine --junit mine/rtl/sx_fifo.sv",
        "compile model.tflite --target t.yaml -o t.yaml", "estimate model.tflite --trace link",
        "explore model.tflite --report model.tflite", "run model.tflite -i out/output_0.npy -o out",
        "run model.tflite -i out -o out",
        "run model.tflite -i dump/tensor_12.npy -o new --dump dump",
        "export rtl --target mine/target.yaml -o mine",
        "export rtl --target mine/target.yaml -o mine --force",
        "export testbench model.tflite --target mine/target.yaml -o mine"}) {
    CHECK_THAT(shell.refusal_of(command), contains("would overwrite the input"));
  }
  CHECK(snapshot(shell / "") == before);
  CHECK_THAT(shell.refusal_of("run model.tflite -i x.npy -o x.npy/a/b"),
             contains("'x.npy': it is not a folder"));

  // A preset is no file, even where one has its name.
  for (int run = 0; run < 2; ++run) shell.output_of("compile model.tflite --target tiny -o tiny");
}

TEST_CASE("two options cannot name one output file", "[cli]") {
  const Shell shell;
  fs::create_symlink("a", shell / "link");
  for (const char* command : {"estimate model.tflite --report a --trace ./a",
                              "estimate model.tflite --report a --trace link",
                              "explore model.tflite --fit xc7z020 -o a --report a",
                              "explore model.tflite --fit xc7z020 --report best-target.yaml",
                              "verify model.tflite --junit a.vcd --waves a.vcd",
                              "compile model.tflite -o ir/01-imported.txt --dump-ir ir",
                              "run model.tflite -i x.npy -o out --trace out/output_0.npy",
                              "run model.tflite -i x.npy -o o --dump d --trace d/tensor_0.npy"}) {
    CHECK_THAT(shell.refusal_of(command), contains("two outputs would go to"));
  }
  for (const char* command :
       {"run model.tflite -i x.npy -o a --trace a", "compile model.tflite -o a --dump-ir a"}) {
    CHECK_THAT(shell.refusal_of(command), contains("both a file and a folder"));
  }
  shell.output_of("estimate model.tflite --report /dev/null --trace /dev/null");
}

TEST_CASE("explore replaces a target file only when it is asked to", "[cli]") {
  const Shell shell;
  const std::string explore =
      "explore model.tflite --cut-at 18 --vary array=4x4 --max-latency 1000";
  write_file(shell / "best-target.yaml", "mine");
  CHECK_THAT(shell.refusal_of(explore), contains("'best-target.yaml' exists"));
  CHECK(read_text_file(shell / "best-target.yaml") == "mine");
  for (const std::string asked : {" --force", " -o best-target.yaml"}) {
    write_file(shell / "best-target.yaml", "mine");
    shell.output_of(explore + asked);
    CHECK_THAT(read_text_file(shell / "best-target.yaml"), contains("rows: 4"));
  }
}

TEST_CASE("a replaced file keeps its mode", "[cli]") {
  const auto [command, file] = GENERATE(table<std::string, std::string>({
      {"compile model.tflite -o p.sxb", "p.sxb"},
      {"run model.tflite -i x.npy -o out", "out/output_0.npy"},
      {"export rtl -o mine", "mine/systolix_top.v"},
  }));
  const Shell shell;
  shell.output_of(command);
  for (const fs::perms mode : {fs::perms(0600), fs::perms(0751)}) {
    fs::permissions(shell / file, mode);
    shell.output_of(command);
    CHECK(fs::status(shell / file).permissions() == mode);
  }
}

}  // namespace
}  // namespace systolix
