#pragma once

#include "tests/support/hand_program.h"

namespace systolix {

// A valid program of `instructions` random transfers and computes, which overlap wherever they may.
// It fills the scratchpad before them and stores all of it afterwards, so keep that small.
HandProgram random_program(const Target& target, uint32_t seed, int instructions);

}  // namespace systolix
