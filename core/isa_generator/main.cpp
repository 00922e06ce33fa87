// Writes the files that follow from core/isa.yaml, or checks that they are up to date.
#include <cstdio>
#include <exception>

#include "core/file.h"
#include "core/isa_generator/emit.h"

namespace systolix::isa_generator {
namespace {

// Returns how many of the files are stale afterwards.
int generate(const std::filesystem::path& root, bool write) {
  const Description isa = parse_description(read_text_file(root / "core/isa.yaml"));
  const auto page = root / "docs/instruction-set.md";
  const std::pair<std::filesystem::path, std::string> files[] = {
      {root / "core/isa.h", emit_cpp(isa)},
      {root / "rtl/sx_isa_pkg.sv", emit_systemverilog(isa)},
      {root / "runtime/driver/systolix_registers.h", emit_c(isa)},
      {page, emit_markdown(isa, read_text_file(page))},
  };
  int stale = 0;
  for (const auto& [path, text] : files) {
    if (std::filesystem::exists(path) && read_text_file(path) == text) continue;
    if (write) {
      write_file(path, text);
    } else {
      fmt::print(stderr, "{} is stale: build the target regenerate-isa\n", path.string());
      ++stale;
    }
  }
  return stale;
}

}  // namespace
}  // namespace systolix::isa_generator

int main(int argc, char* argv[]) try {
  const std::string_view mode = argc == 3 ? argv[1] : "";
  if (mode != "write" && mode != "check") {
    std::fputs("usage: isa_generator write|check SOURCE_DIR\n", stderr);
    return 2;
  }
  return systolix::isa_generator::generate(argv[2], mode == "write") == 0 ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "isa_generator: %s\n", error.what());
  return 2;
}
