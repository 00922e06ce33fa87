// For tests of instructions whose results are worked out by hand, on a 4x4 array.
#pragma once

#include <string>
#include <vector>

#include "core/support/error.h"
#include "tests/support/hand_program.h"

namespace systolix::by_hand {

using Numbers = std::vector<int>;

constexpr int kResults = 1000;  // an address beyond the inputs

HandProgram on_tiny(const Numbers& input, const std::vector<std::string>& settings = {});

// Makes the instruction write four lanes a pixel, densely.
isa::Compute finishing(isa::Compute op);

// On both models of the machine.
void check_output(const HandProgram& program, const Numbers& expected);
void check_results(HandProgram program, const std::vector<isa::Compute>& ops,
                   const Numbers& expected);

Error error_on_isa(HandProgram program, const std::vector<isa::Compute>& ops = {});

}  // namespace systolix::by_hand
