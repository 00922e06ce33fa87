// The bytes that an instruction may read or write. A footprint is one interval, gaps included.
#pragma once

#include <cstdint>

#include "core/isa/isa.h"
#include "core/isa/target.h"

namespace systolix {

struct Interval {
  int64_t begin = 0;
  int64_t end = 0;

  bool empty() const { return begin >= end; }
  int64_t size() const { return end - begin; }
  bool overlaps(const Interval& other) const { return begin < other.end && other.begin < end; }
  bool contains(const Interval& other) const { return begin <= other.begin && other.end <= end; }
  bool operator==(const Interval&) const = default;
};

// Every lane of every step counts as read, unless the window excludes it.
Interval read_footprint(const isa::Compute& compute, const Hardware& hardware);
Interval write_footprint(const isa::Compute& compute);

Interval scratchpad_footprint(const isa::Transfer& transfer);
Interval external_footprint(const isa::Transfer& transfer);  // in its region

}  // namespace systolix
