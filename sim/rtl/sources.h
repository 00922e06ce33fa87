// The source files that Systolix carries with it, so that it works from any folder.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/support/error.h"
#include "core/support/source_file.h"

namespace systolix {

// Defined by cmake/embed.cmake.
std::vector<SourceFile> embedded_rtl();
std::vector<SourceFile> embedded_verilator_glue();

// The .sv files of a user's copy of the RTL; none if `folder` is empty. Code: "no-rtl".
std::vector<std::filesystem::path> rtl_files_in(std::filesystem::path folder);

// The RTL in an order that tools accept, which puts packages first: from `folder`, or the embedded
// files if that is empty.
std::vector<SourceFile> rtl_sources(const std::filesystem::path& folder = {});

void write_sources(const std::vector<SourceFile>& files, const std::filesystem::path& folder);

// Calls a tool on the RTL in `folder`. Unless that is empty, the tool's failure is the user's
// error.
template <typename Action>
auto blaming_rtl(const std::filesystem::path& folder, const Action& action) {
  try {
    return action();
  } catch (const InternalError& error) {
    if (folder.empty()) throw;
    fail("bad-rtl", "the RTL in '{}' does not compile: {}", folder.string(), error.what());
  }
}

}  // namespace systolix
