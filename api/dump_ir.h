#pragma once

#include <filesystem>

#include "core/program/program.h"
#include "core/support/replace_files.h"

namespace systolix {

// As compile(), and writes a text file for each stage into `folder`, unless that is empty. If a
// stage fails, those before it are still written.
Program compile_and_dump(const Graph& imported, const Target& target,
                         const std::filesystem::path& folder, const Paths& files_read = {});

}  // namespace systolix
