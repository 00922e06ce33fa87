#include "core/support/generated_files.h"

#include "core/support/error.h"
#include "core/support/file.h"

namespace systolix {

void fill_section(std::string& page, const std::string& name, const std::string& text) {
  const std::string marker = fmt::format("<!-- generated: {} -->", name);
  const size_t start = page.find(marker);
  const size_t end = page.find("<!-- end -->", start);
  if (end == std::string::npos) fail("no-section", "the page has no section {}", marker);
  page.replace(start, end - start, fmt::format("{}\n\n{}\n", marker, text));
}

int generator_main(
    const std::vector<std::string>& arguments, const char* build_target,
    const std::function<std::vector<GeneratedFile>(const std::filesystem::path& root)>&
        generate) try {
  if (arguments.size() != 2 || (arguments[0] != "write" && arguments[0] != "check")) {
    fail("usage", "the arguments are write|check SOURCE_DIR");
  }
  int status = 0;
  for (const auto& [path, text] : generate(arguments[1])) {
    if (exists(path) && read_text_file(path) == text) continue;
    if (arguments[0] == "write") {
      write_file(path, text);
    } else {
      fmt::print(stderr, "{} is stale: build the target {}\n", path.string(), build_target);
      status = 1;
    }
  }
  return status;
} catch (const std::exception& error) {
  fmt::print(stderr, "{}: {}\n", build_target, error.what());
  return 2;
}

}  // namespace systolix
