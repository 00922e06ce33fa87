// What Yosys would report for a target, in microseconds. DSPs and block RAMs follow from the RTL's
// structure; LUTs and flip-flops are fitted. docs/exploring.md has the measured error.
#pragma once

#include "core/isa/target.h"
#include "synth/part.h"

namespace systolix {

Resources model_resources(const Hardware& hardware, Family family);

}  // namespace systolix
