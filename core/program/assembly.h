// Whole programs as text, and back. docs/assembly.md describes the text.
#pragma once

#include <string>
#include <string_view>

#include "core/program/program.h"

namespace systolix {

enum class Listing : uint8_t {
  kWhole,  // assembles to the same program
  kBrief,  // without data, probes and host graphs
};

std::string disassemble(const Program& program, Listing listing = Listing::kWhole);

// The result passes check_program. `source` names the text in errors, and `target` applies unless
// the text gives its own. Codes: "bad-assembly" and "invalid-program".
Program assemble(std::string_view text, const std::string& source, const Target& target);

}  // namespace systolix
