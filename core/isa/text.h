// Instructions as lines such as `transfer load region=inputs length=640`. A field that has its
// default is left out. Instruction is isa::WeightFetch, isa::Transfer or isa::Compute.
#pragma once

#include <string>

#include "core/isa/isa.h"

namespace systolix {
class LineReader;
}

namespace systolix::isa {

template <typename Instruction>
std::string to_text(const Instruction& instruction);

// Takes the fields from a line whose keyword is Instruction::kName. Code: "bad-assembly".
template <typename Instruction>
Instruction parse_instruction(LineReader& line);

}  // namespace systolix::isa
