// Writes the RTL, a program as C, or a test bench. An export takes the place of an earlier one of
// its kind, whole or not at all, and loses no edits unless it is forced to.
#pragma once

#include <string_view>
#include <vector>

#include "api/choices.h"
#include "reports/files.h"

namespace systolix {

// With a `board`, it adds a project for that, and refuses a target that does not suit it.
ExportReport export_rtl(const Target& target, const FolderOptions& folder,
                        std::string_view board = {});

// These two store `inputs`, and check the results that the isa engine gives for them.
ExportReport export_c(const Program& program, const std::vector<Value>& inputs,
                      const FolderOptions& folder);
ExportReport export_testbench(const Program& program, const std::vector<Value>& inputs,
                              const FolderOptions& folder);

}  // namespace systolix
