// Time in the timing model. Cycle 0 is the first of a run.
#pragma once

#include <cstdint>
#include <vector>

namespace systolix::timing {

using Cycle = int64_t;

// The time of something that depends on a burst that has not been granted yet. Adding a latency or
// taking a maximum keeps it unknown.
constexpr Cycle kUnknown = INT64_MAX / 2;
constexpr bool is_known(Cycle cycle) { return cycle < kUnknown; }

// The times of events that happen in order.
class Timeline {
 public:
  void add(Cycle cycle) { cycles_.push_back(cycle); }
  int64_t size() const { return static_cast<int64_t>(cycles_.size()); }

  // When `count` of them have happened; for none, long before the run.
  Cycle after(int64_t count) const {
    if (count <= 0) return -kUnknown;
    return count > size() ? kUnknown : cycles_[count - 1];
  }
  Cycle after_all() const { return after(size()); }

 private:
  std::vector<Cycle> cycles_;
};

// The cycles of the one-cycle pulses that give tokens.
struct Tokens {
  Timeline loads;
  Timeline stores;
  Timeline computes;
};

}  // namespace systolix::timing
