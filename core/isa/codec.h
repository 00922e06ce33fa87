// Instructions to bytes and back. Instruction is isa::WeightFetch, isa::Transfer or isa::Compute.
#pragma once

#include <cstdint>
#include <span>

#include "core/isa/isa.h"

namespace systolix::isa {

// Whether the instruction has this field, given the flag of its overlay.
template <typename Instruction, typename F>
constexpr bool has_field(const Instruction& instruction, F /*field*/) {
  if constexpr (F::kWhen == Present::kAlways) {
    return true;
  } else {
    return instruction.has_overlay() == (F::kWhen == Present::kWithFlag);
  }
}

// Writes the first Instruction::kBytes of `bytes`. A value outside its field's range is an
// InternalError.
template <typename Instruction>
void encode(const Instruction& instruction, std::span<uint8_t> bytes);

// Reads a slot, which may be longer than the instruction. A reserved or padding bit that is set, an
// unknown value or a count of zero is a UserError with the code "bad-instruction".
template <typename Instruction>
Instruction decode(std::span<const uint8_t> slot);

}  // namespace systolix::isa
