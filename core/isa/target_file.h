// Targets from presets, YAML files and KEY=VALUE overrides. Errors have the code "bad-target", and
// name the line and what is allowed there.
#pragma once

#include <string>
#include <vector>

#include "core/isa/target.h"

namespace systolix {

std::vector<std::string> preset_names();

// An override, such as "array.rows=8", replaces one key.
Target load_target(const std::string& preset_or_file = "default",
                   const std::vector<std::string>& overrides = {});

// A file that gives the same target, even if a default changes.
std::string to_yaml(const Target& target);

// The target on which to run a program that was compiled for `compiled`: `preset_or_file` unless
// that is empty, with the overrides. Other hardware is refused with the code "wrong-target".
Target retarget(const Target& compiled, const std::string& preset_or_file,
                const std::vector<std::string>& overrides);

// For a target that comes from elsewhere, such as a program file.
void check_target(const Target& target);

}  // namespace systolix
