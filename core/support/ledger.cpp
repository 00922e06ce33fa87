#include "core/support/ledger.h"

#include <fmt/core.h>
#include <zlib.h>

#include <algorithm>
#include <fstream>
#include <sstream>

namespace systolix {

namespace fs = std::filesystem;

std::string digest_of(const Contents& contents) {
  uLong sum = 0;
  size_t size = 0;
  contents([&](std::string_view piece) {
    if (piece.empty()) return;  // zlib would start again
    sum = crc32_z(sum, reinterpret_cast<const Bytef*>(piece.data()), piece.size());
    size += piece.size();
  });
  return fmt::format("{:08x}-{}", sum, size);
}

Ledger Ledger::read(const fs::path& folder, const std::string& job) {
  Ledger ledger{folder, {}};
  const fs::path file = folder / file_name(job);
  if (std::error_code ignored; !is_regular_file(file, ignored)) return ledger;
  std::ifstream lines(file);
  for (std::string line; std::getline(lines, line);) {
    std::string digest;
    fs::path name;
    if (line.starts_with('#') || !(std::istringstream(line) >> digest >> name)) continue;
    // Listed files get removed, so none may lie outside the folder.
    if (name.is_relative() && std::count(name.begin(), name.end(), "..") == 0) {
      ledger.digests[name] = digest;
    }
  }
  return ledger;
}

fs::path Ledger::file_name(const std::string& job) { return ".systolix-" + job; }

bool Ledger::is_unchanged(const fs::path& name) const {
  const auto entry = digests.find(name);
  std::error_code ignored;
  return entry != digests.end() && is_regular_file(folder / name, ignored) &&
         digest_of(contents_of_file(folder / name)) == entry->second;
}

std::string Ledger::text() const {
  std::ostringstream text;
  text << "# The CRC-32 and the size of each file that Systolix wrote here.\n";
  for (const auto& [name, digest] : digests) text << digest << ' ' << name << '\n';
  return text.str();
}

}  // namespace systolix
