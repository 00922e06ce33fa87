// Writes the files that follow from core/isa/isa.yaml, or checks that they are up to date.
#include "core/isa/generator/emit.h"
#include "core/support/file.h"
#include "core/support/generated_files.h"

namespace systolix::isa_generator {
namespace {

std::vector<GeneratedFile> generate(const std::filesystem::path& root) {
  const Description isa = parse_description(read_text_file(root / "core/isa/isa.yaml"));
  const auto page = root / "docs/instruction-set.md";
  return {{root / "core/isa/isa.h", emit_cpp(isa)},
          {root / "rtl/sx_isa_pkg.sv", emit_systemverilog(isa)},
          {root / "runtime/driver/systolix_registers.h", emit_c(isa)},
          {page, emit_markdown(isa, read_text_file(page))}};
}

}  // namespace
}  // namespace systolix::isa_generator

int main(int argc, char* argv[]) {
  return systolix::generator_main({argv + 1, argv + argc}, "regenerate-isa",
                                  systolix::isa_generator::generate);
}
