// A tool of the build: fills docs/one-convolution.md with the compiler's own output, or checks that
// the page is up to date.
#include <fmt/format.h>

#include "api/compile.h"
#include "core/isa/target_file.h"
#include "core/support/file.h"
#include "core/support/generated_files.h"
#include "frontend/synthetic/synthetic.h"
#include "sim/timing/timing.h"

namespace systolix {
namespace {

std::string cycle_table(const Timing& timing) {
  const CycleSplit& split = timing.split;
  return fmt::format(
      "| Array | Vector | Waiting for weights | Waiting for data | Other | Total |\n"
      "|---:|---:|---:|---:|---:|---:|\n| {} | {} | {} | {} | {} | {} |\n",
      split.array, split.vector, split.weight_stalls, split.activation_stalls, split.other,
      timing.cycles);
}

std::vector<GeneratedFile> generate(const std::filesystem::path& root) {
  const auto path = root / "docs/one-convolution.md";
  std::string page = read_text_file(path);
  const std::string model = read_text_file(root / "examples/convolution.yaml");
  fill_section(page, "model", fmt::format("```yaml\n{}```\n", model));

  CompileOptions options;
  options.show_stage = [&](const std::string& file_name, const std::string& text) {
    const std::string stage = file_name.substr(file_name.find('-') + 1);
    if (page.find("generated: " + stage) == std::string::npos) return;
    fill_section(page, stage, fmt::format("`{}`:\n\n```text\n{}```\n", file_name, text));
  };
  const Program program = compile(read_layer_list(model, ""), load_target("tiny"), options);
  fill_section(page, "cycles", cycle_table(estimate(program)));
  return {{path, page}};
}

}  // namespace
}  // namespace systolix

int main(int argc, char* argv[]) {
  return systolix::generator_main({argv + 1, argv + argc}, "regenerate-convolution",
                                  systolix::generate);
}
