#pragma once

#include <cstdint>
#include <map>

#include "core/isa/footprint.h"

namespace systolix {

// A set of addresses, held as runs. Runs that touch are joined, so a dense set stays small.
class ByteSet {
 public:
  void add(Interval bytes);
  bool empty() const { return ends_.empty(); }

  // The lowest address, from `from` on, at which `count` bytes in a row are all outside the set.
  int64_t first_gap(int64_t from, int64_t count) const;

 private:
  std::map<int64_t, int64_t> ends_;  // of the runs, by their beginnings
};

}  // namespace systolix
