#pragma once

#include "tests/support/hand_program.h"

namespace systolix {

// A valid program of about `instructions` random transfers and computes, which overlap wherever
// they share no bank. It fills the scratchpad first and stores all of it last, so keep that small.
HandProgram random_program(const Target& target, uint32_t seed, int instructions);

}  // namespace systolix
