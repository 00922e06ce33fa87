// Programs that earlier releases stored still run, on today's hardware.
#include <nlohmann/json.hpp>

#include "core/support/file.h"
#include "tests/cli/shell.h"
#include "tests/support/test.h"

namespace systolix {
namespace {

using nlohmann::json;

// The example model, as 0.1.0 compiled it for `default`: format 1, with instruction set 1.
constexpr const char* kVersion1 = SYSTOLIX_SOURCE_DIR "/tests/fixtures/stored/shapes.version1.sxb";
constexpr int kItsCycles = 5278;

TEST_CASE("a program of instruction set 1 gives its results on wide lanes", "[cli][rtl]") {
  const std::string engine = GENERATE("isa", "rtl");
  const Shell shell;
  write_file(shell / "old.sxb", read_file(kVersion1));
  shell.output_of("run model.tflite --engine reference -i x.npy -o expected");
  const json run = json::parse(
      shell.output_of("run old.sxb --target default -i x.npy -o out --json --engine " + engine));
  CHECK(run["target"]["wide_lanes"] == true);
  CHECK(run["cycles"] == kItsCycles);
  CHECK(read_file(shell / "out/output_0.npy") == read_file(shell / "expected/output_0.npy"));
}

TEST_CASE("a program of instruction set 1 survives assembly text", "[cli]") {
  const Shell shell;
  write_file(shell / "old.sxb", read_file(kVersion1));
  const std::string text = shell.output_of("disasm old.sxb");
  CHECK_THAT(text, !contains("wide_lanes"));
  write_file(shell / "old.s", text);
  shell.output_of("asm old.s -o again.sxb");
  CHECK(shell.output_of("disasm again.sxb") == text);
}

}  // namespace
}  // namespace systolix
