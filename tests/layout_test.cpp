// Holds the source tree to the layout that docs/architecture.md gives.
#include <algorithm>
#include <map>
#include <regex>

#include "api/spelling.h"
#include "core/support/file.h"
#include "core/support/text.h"
#include "tests/support/test.h"

namespace systolix {
namespace {

namespace fs = std::filesystem;

const fs::path kRoot = SYSTOLIX_SOURCE_DIR;

// The first group of each match, in the lines that have `hint`, which is quicker to look for.
std::vector<std::string> find_all(const fs::path& file, std::string_view hint,
                                  const std::regex& pattern) {
  std::vector<std::string> found;
  for_each_line(read_text_file(kRoot / file), file, "", [&](std::string_view line, int) {
    if (line.find(hint) == std::string_view::npos) return;
    for (std::cregex_iterator match(line.begin(), line.end(), pattern), end; match != end;
         ++match) {
      found.push_back((*match)[1]);
    }
  });
  return found;
}

// The rows of the page's table of folders, from the top.
std::vector<std::string> documented_folders() {
  std::vector<std::string> folders =
      find_all("docs/architecture.md", "| `", std::regex(R"(^\| `([a-z/]+/)` \|)"));
  REQUIRE(folders.size() > 10);
  return folders;
}

std::vector<fs::path> sources_in(const std::string& folder) {
  static const std::regex kSource(R"(\.(c|cpp|h|js|py|sv|v))");
  std::vector<fs::path> files;
  for (const fs::path& path : fs::recursive_directory_iterator(kRoot / folder)) {
    if (std::regex_match(path.extension().string(), kSource)) {
      files.push_back(path.lexically_relative(kRoot));
    }
  }
  return files;
}

// The design allows less than the order of the table alone would.
bool is_barred(const std::string& user, const std::string& used) {
  if (user == "python/") return used == "cli/";
  if (user == "scheduler/" || user == "backend/") return used == "frontend/";
  const bool runs_programs = user == "runtime/" || user == "sim/";
  return runs_programs && (used == "frontend/" || used == "scheduler/" || used == "backend/");
}

TEST_CASE("each folder uses only those above it", "[layout]") {
  const std::vector<std::string> folders = documented_folders();
  const std::regex include(R"re(^#include "(.+/.+)")re");
  for (auto user = folders.begin(); user != folders.end(); ++user) {
    for (const fs::path& file : sources_in(*user)) {
      for (const std::string& header : find_all(file, "#include", include)) {
        const auto used = std::ranges::find_if(
            folders, [&](const std::string& folder) { return header.starts_with(folder); });
        if (used == folders.end() && !fs::exists(kRoot / header)) continue;  // a library's
        CAPTURE(file, header);
        CHECK((used <= user && !is_barred(*user, *used)));
      }
    }
  }
}

TEST_CASE("no folder has more than 40 source files", "[layout]") {
  std::vector<std::string> folders = documented_folders();
  folders.insert(folders.end(), {"bench/", "tests/"});
  std::map<fs::path, int> counts;
  for (const std::string& folder : folders) {
    for (const fs::path& file : sources_in(folder)) ++counts[file.parent_path()];
  }
  for (const auto& entry : counts) {
    CAPTURE(entry.first);
    CHECK(entry.second <= 40);
  }
}

TEST_CASE("the library names no flag, and the command can spell each option that it names",
          "[layout]") {
  std::vector<std::string> flags =
      find_all("cli/arguments.cpp", "--", std::regex(R"re("(?:-\w,)?(--[a-z-]+)")re"));
  std::erase(flags, "--version");  // other tools have it too
  REQUIRE(flags.size() > 30);
  const std::regex flag_in_prose(R"((?:[ `](?=--)|"(?=--[a-z-]+ ))(--[a-z-]+))");
  const std::regex option(R"re(^\s*(?!//)[^"]*"[^"]*\b(\w+(?:Options|Choice)::\w+))re");
  for (const std::string& folder : documented_folders()) {
    if (folder == "cli/" || folder == "python/") continue;
    for (const fs::path& file : sources_in(folder)) {
      CAPTURE(file);
      for (const std::string& flag : find_all(file, "--", flag_in_prose)) {
        CAPTURE(flag);
        CHECK(std::ranges::count(flags, flag) == 0);
      }
      for (const std::string& name : find_all(file, "\"", option)) {
        CAPTURE(name);
        CHECK(std::ranges::count(flags, respell(name, Caller::kCommand)) > 0);
      }
    }
  }
}

}  // namespace
}  // namespace systolix
