#pragma once

#include "scheduler/network.h"
#include "scheduler/planning/plan.h"

namespace systolix {

// The layers from the first to the last that touch each buffer; empty for a buffer that none does.
std::vector<Interval> buffer_lives(const Network& network);

// Decides which tensors stay on chip, which layers run together, and every tile size and scratchpad
// address. There is one plan for each phase of the accelerator that has layers. It cannot fail: a
// tile can shrink to one tap of one output.
std::vector<SegmentPlan> plan_segments(const Network& network, const Target& target);

}  // namespace systolix
