// The source files that Systolix carries with it, so that it works from any folder.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace systolix {

struct SourceFile {
  std::string name;  // with no folder
  std::string text;
};

// Defined by the files that embed.cmake writes.
std::vector<SourceFile> embedded_rtl();
std::vector<SourceFile> embedded_verilator_glue();

// The RTL in an order that tools accept, which puts packages first: from `folder`, or the embedded
// files if that is empty.
std::vector<SourceFile> rtl_sources(const std::filesystem::path& folder = {});

}  // namespace systolix
