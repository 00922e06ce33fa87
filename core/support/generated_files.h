// For the build's tools that write committed files. No part of the product.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace systolix {

struct GeneratedFile {
  std::filesystem::path path;
  std::string text;
};

// Puts `text` between the page's lines "<!-- generated: NAME -->" and "<!-- end -->".
void fill_section(std::string& page, const std::string& name, const std::string& text);

// The whole of a tool that is called as `TOOL write|check SOURCE_DIR`. `check` fails if a file is
// stale, and names `build_target` as the cure.
int generator_main(
    const std::vector<std::string>& arguments, const char* build_target,
    const std::function<std::vector<GeneratedFile>(const std::filesystem::path& root)>& generate);

}  // namespace systolix
