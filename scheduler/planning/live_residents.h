// A changing set of residents, as if packed side by side from address 0 in the order of their ids.
// A wide graph can have thousands alive at once, so no call here takes time for each of them.
#pragma once

#include <cstdint>
#include <vector>

#include "scheduler/planning/residency.h"

namespace systolix {

class LiveResidents {
 public:
  explicit LiveResidents(const Residency& residency)
      : residency_(residency), partial_sums_(residency.candidates().size() + 1) {}

  void add(BufferId buffer) { change(buffer, 1); }
  void remove(BufferId buffer) { change(buffer, -1); }

  int64_t bytes() const { return bytes_; }
  int64_t address_of(BufferId buffer) const;

  // A 64-bit hash, by which the planner tells sets apart. A collision could only make it pass over
  // a plan, since addresses are checked afterwards.
  uint64_t fingerprint() const { return fingerprint_; }

 private:
  size_t rank_of(BufferId buffer) const;
  void change(BufferId buffer, int sign);

  const Residency& residency_;
  std::vector<int64_t> partial_sums_;  // a Fenwick tree of the members' bytes, by rank
  int64_t bytes_ = 0;
  uint64_t fingerprint_ = 0;
};

}  // namespace systolix
