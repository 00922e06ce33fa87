#include "core/support/process.h"
#include "tests/cli/shell.h"

namespace systolix {
namespace {

TEST_CASE("the example platform sees the triangle, in the cycles that the estimate gives") {
  const Shell shell;
  const std::string json =
      shell.output_of("compile model.tflite --target tiny -o model.sxb --json");
  const std::string text = Process({SYSTOLIX_PLATFORM, "model.sxb", "x.npy"}, shell / ".").finish();
  CHECK(text.starts_with("Output bytes: -128 -128 127 -128 -128\n"));
  const int cycles = std::stoi(text.substr(text.find('\n')));
  CHECK_THAT(json, contains(fmt::format("\"cycles\": {},", cycles)));
}

TEST_CASE("the systemc engine prints no banner") {
  const Finish finish =
      Shell().run("run model.tflite --target tiny --engine systemc -i x.npy -o out --json");
  CHECK(finish.status == 0);
  CHECK(finish.out.starts_with("{"));
  CHECK_THAT(finish.err, !contains("SystemC"));
}

TEST_CASE("a run on the RTL without Verilator says how to install it") {
  const Finish finish = Shell().run("verify model.tflite --target tiny", "PATH=/nowhere");
  CHECK(finish.status == 3);
  CHECK_THAT(finish.err, contains("sudo apt install verilator"));
}

}  // namespace
}  // namespace systolix
