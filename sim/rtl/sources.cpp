#include "sim/rtl/sources.h"

#include <algorithm>
#include <tuple>

#include "core/support/error.h"
#include "core/support/file.h"

namespace systolix {
namespace {

// The name goes into tools' scripts, so it must not be able to mean anything else there.
void check_name(const std::filesystem::path& file) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '_' || c == '-' || c == '.';
  };
  if (!std::ranges::all_of(file.filename().string(), is_plain)) {
    fail("bad-rtl", "rename '{}' with only letters, digits, '_', '-' and '.'", file.string());
  }
}

auto rank(const SourceFile& file) {
  return std::tuple(file.name != "sx_isa_pkg.sv", !file.name.ends_with("_pkg.sv"), file.name);
}

}  // namespace

std::vector<std::filesystem::path> rtl_files_in(std::filesystem::path folder) {
  if (folder.empty()) return {};
  std::error_code error;
  if (is_directory(folder / "rtl", error)) folder /= "rtl";  // as in an export
  std::vector<std::filesystem::path> files;
  for (const std::filesystem::path& path : std::filesystem::directory_iterator(folder, error)) {
    // Editors leave hidden files, such as locks, that end in .sv too.
    if (path.extension() == ".sv" && !path.filename().string().starts_with('.')) {
      check_name(path);
      files.push_back(path);
    }
  }
  if (files.empty()) {
    fail("no-rtl", "cannot read the RTL from '{}': {}", folder.string(),
         error ? error.message() : "it has no .sv file");
  }
  return files;
}

std::vector<SourceFile> rtl_sources(const std::filesystem::path& folder) {
  std::vector<SourceFile> files = folder.empty() ? embedded_rtl() : std::vector<SourceFile>();
  for (const std::filesystem::path& path : rtl_files_in(folder)) {
    files.push_back({path.filename(), read_text_file(path)});
  }
  std::sort(files.begin(), files.end(),
            [](const SourceFile& a, const SourceFile& b) { return rank(a) < rank(b); });
  return files;
}

void write_sources(const std::vector<SourceFile>& files, const std::filesystem::path& folder) {
  for (const SourceFile& file : files) write_file(folder / file.name, file.text);
}

}  // namespace systolix
