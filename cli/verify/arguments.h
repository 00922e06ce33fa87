// From `verify`'s command line to its settings, and back.
#pragma once

#include <string>

#include "cli/options.h"
#include "verify/verification.h"

namespace systolix::cli {

// Registers and memories start with random bits, which follow from --seed.
VerifySettings settings_of(const Options& options);

WaveWindow wave_window_of(const Options& options, const Program& program);

struct Shard {
  uint32_t index = 0;  // from 0
  uint32_t count = 1;
};
Shard shard_of(const Options& options);

// The command that verifies options.file again, quoted for a POSIX shell.
std::string command_of(const Options& options);

}  // namespace systolix::cli
