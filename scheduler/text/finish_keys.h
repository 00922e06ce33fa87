// The keys of a Finish, which layers and loop nests both have. Private to this folder.
#pragma once

#include <cstdint>

#include "core/isa/isa.h"
#include "core/support/text_keys.h"

namespace systolix {

void finish_keys(auto& line, auto& finish) {
  unless_usual(line, "rounding", finish.rounding, isa::Rounding::kTwice);
  unless_usual(line, "zero", finish.zero);
  unless_usual(line, "min", finish.min, INT8_MIN);
  unless_usual(line, "max", finish.max, INT8_MAX);
  line("unsigned", finish.is_unsigned);
  line("lookup", finish.lookup);
}

}  // namespace systolix
