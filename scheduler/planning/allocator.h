// Memory allocation on plain numbers.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/isa/footprint.h"

namespace systolix {

struct Allocation {
  int64_t bytes = 0;
  Interval life;  // in any unit of time, counted from 0
  int64_t urgency = 0;
};

// An offset for each allocation, such that those alive together do not overlap. The most urgent
// go first, and of those the largest, each as low as it can.
std::vector<int64_t> allocate(std::span<const Allocation> allocations);

}  // namespace systolix
