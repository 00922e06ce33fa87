// Checks of where a command will write, which are better made before a long run than after it.
#pragma once

#include <string>

#include "cli/options.h"

namespace systolix::cli {

// Refuses to write over a file that the command reads, or into a folder that cannot be made.
void check_outputs(const Options& options);

// For an output that is itself a folder.
void check_folder(const std::string& folder);

}  // namespace systolix::cli
