// The compiler's last stage: a program, seen as its instructions.
#pragma once

#include <string>

#include "core/program/program.h"

namespace systolix {

struct Instructions {
  const Program& program;  // which has passed check_program
};

// As assembly text, without the data.
std::string to_text(const Instructions& instructions);

// That in each segment every instruction can start, tokens order every pair that has a hazard, and
// the compute instructions use up exactly the weights that are fetched. Throws an Error otherwise.
void verify(const Instructions& instructions);

}  // namespace systolix
