#include "scheduler/planning/live_residents.h"

#include <algorithm>

#include "core/support/scramble.h"

namespace systolix {

size_t LiveResidents::rank_of(BufferId buffer) const {
  const std::vector<BufferId>& candidates = residency_.candidates();
  return std::ranges::lower_bound(candidates, buffer) - candidates.begin();
}

int64_t LiveResidents::address_of(BufferId buffer) const {
  int64_t bytes_below = 0;
  for (size_t i = rank_of(buffer); i > 0; i &= i - 1) bytes_below += partial_sums_[i];
  return bytes_below;
}

void LiveResidents::change(BufferId buffer, int sign) {
  const int64_t bytes = sign * residency_.bytes_of(buffer);
  for (size_t i = rank_of(buffer) + 1; i < partial_sums_.size(); i += i & -i) {
    partial_sums_[i] += bytes;
  }
  bytes_ += bytes;
  fingerprint_ += sign * scrambled(buffer);
}

}  // namespace systolix
