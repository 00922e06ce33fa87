// A tool of the build: writes the tables of docs/operators.md from the limits that the compiler
// applies, or checks that they are up to date.
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "core/support/file.h"
#include "core/support/generated_files.h"
#include "scheduler/placement.h"

namespace systolix {
namespace {

std::vector<OpKind> model_kinds() {
  std::vector<OpKind> kinds;
  for (int number = 0; number < kOpKindCount; ++number) {
    const auto kind = static_cast<OpKind>(number);
    if (kind != OpKind::kLookup && kind != OpKind::kCopy) kinds.push_back(kind);
  }
  std::ranges::sort(kinds, {}, [](OpKind kind) { return name_of(kind); });
  return kinds;
}

std::string site_table() {
  std::map<Placement::Site, std::vector<std::string_view>> names;
  for (const OpKind kind : model_kinds()) names[usual_site(kind)].push_back(name_of(kind));
  std::string table = "| Runs on | Operators |\n|---|---|\n";
  for (const auto& [site, list] : names) {
    table += fmt::format("| `{}` | {} |\n", name_of(site), fmt::join(list, ", "));
  }
  return table;
}

std::string limit_table() {
  std::string table = "| Operator | Runs on the host if |\n|---|---|\n";
  for (const OpKind kind : model_kinds()) {
    const std::vector<std::string_view> limits = limits_of(kind);
    if (limits.empty()) continue;
    table += fmt::format("| {} | {} |\n", name_of(kind), fmt::join(limits, ", or "));
  }
  return table;
}

std::vector<GeneratedFile> generate(const std::filesystem::path& root) {
  const auto path = root / "docs/operators.md";
  std::string page = read_text_file(path);
  fill_section(page, "sites", site_table());
  fill_section(page, "limits", limit_table());
  return {{path, page}};
}

}  // namespace
}  // namespace systolix

int main(int argc, char* argv[]) {
  return systolix::generator_main({argv + 1, argv + argc}, "regenerate-operators",
                                  systolix::generate);
}
