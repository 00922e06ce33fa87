#pragma once

#include "cli/commands.h"

namespace systolix::cli {

// Parses the arguments, and runs the command that they name.
Outcome dispatch(int argc, char* argv[]);

}  // namespace systolix::cli
