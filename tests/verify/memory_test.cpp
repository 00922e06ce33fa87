// The peak memory of whole commands, each against that of `run`.
#include "api/systolix.h"
#include "core/support/file.h"
#include "frontend/synthetic/synthetic.h"
#include "runtime/npy.h"
#include "tests/cli/shell.h"

namespace systolix {
namespace {

constexpr int kLayers = 32;

// A shell with deep.yaml, whose tensors together take many times the room of any one, and an input.
class DeepModel : public Shell {
 public:
  explicit DeepModel(int height) {
    std::string text = fmt::format("input: [1, {}, 256, 4]\nlayers:\n", height);
    for (int i = 0; i < kLayers; ++i) text += "  - {type: conv, filters: 4, kernel: 1}\n";
    write_file(*this / "deep.yaml", text);
    const Value input = random_inputs(read_layer_list(text, "deep.yaml"), 0)[0];
    write_npy(*this / "deep.npy", input);
    all_tensors_kib = (kLayers + 1) * std::ssize(input.bytes) / 1024;
  }

  int64_t peak_of(const std::string& command) const {
    return peak_kib_of(command + " deep.yaml --input deep.npy --target tiny");
  }

  int64_t all_tensors_kib = 0;
};

}  // namespace

TEST_CASE("verify on isa needs under three times the memory of run", "[verify]") {
  const DeepModel model(512);
  CHECK(model.peak_of("verify --engine isa") < 3 * model.peak_of("run --engine isa -o out"));
}

TEST_CASE("verify does not hold a wide tensor that run keeps on chip", "[verify]") {
  const Shell shell;
  const std::string text = R"(
input: [1, 768, 1024, 1]
layers:
  - {type: conv, filters: 64, kernel: 1}
  - {type: conv, filters: 1, kernel: 1}
)";
  write_file(shell / "wide.yaml", text);
  write_npy(shell / "wide.npy", random_inputs(read_layer_list(text, "wide.yaml"), 0)[0]);
  const std::string arguments = " wide.yaml --input wide.npy --engine isa";
  CHECK(shell.peak_kib_of("verify" + arguments) < 3 * shell.peak_kib_of("run -o out" + arguments));
}

TEST_CASE("verify on the RTL needs under three times the memory of run", "[verify][rtl]") {
  const DeepModel model(128);
  // Builds the simulator if need be, whose compiler would count towards a peak.
  model.output_of("verify model.tflite --target tiny");
  CHECK(model.peak_of("verify --engine rtl") < 3 * model.peak_of("run --engine rtl -o out"));
}

TEST_CASE("a dump holds each tensor once", "[verify]") {
  const DeepModel model(512);
  const std::string run = GENERATE("run --engine reference -o out", "run --engine isa -o out");
  const int64_t added = model.peak_of(run + " --dump dump") - model.peak_of(run);
  CHECK(added < model.all_tensors_kib * 3 / 2);
}

}  // namespace systolix
