#pragma once

#include <string>

#include "cli/options.h"

namespace systolix::cli {

// The command that verifies options.file() again, quoted for a POSIX shell.
std::string command_to_repeat(const Options& options);

}  // namespace systolix::cli
