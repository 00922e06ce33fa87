// The source files that Systolix carries with it, so that it works from any folder.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace systolix {

struct SourceFile {
  std::string name;  // a relative path
  std::string text;
};

// Defined by cmake/embed.cmake.
std::vector<SourceFile> embedded_rtl();
std::vector<SourceFile> embedded_verilator_glue();

// The RTL in an order that tools accept, which puts packages first: from `folder`, or the embedded
// files if that is empty.
std::vector<SourceFile> rtl_sources(const std::filesystem::path& folder = {});

void write_sources(const std::vector<SourceFile>& files, const std::filesystem::path& folder);

}  // namespace systolix
