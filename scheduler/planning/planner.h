#pragma once

#include "scheduler/network.h"
#include "scheduler/planning/plan.h"

namespace systolix {

// Decides which tensors stay on chip, which layers run together, and every chunk size and
// scratchpad address. There is one plan for each turn of the accelerator that has layers. It cannot
// fail: a chunk can shrink to one tap of one output.
std::vector<SegmentPlan> plan_segments(const Network& network, const Target& target);

}  // namespace systolix
