#include "scheduler/planning/allocator.h"

#include <algorithm>
#include <numeric>

namespace systolix {

std::vector<int64_t> allocate(std::span<const Allocation> allocations) {
  std::vector<size_t> order(allocations.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{}, [&](size_t i) {
    return std::pair(allocations[i].urgency, allocations[i].bytes);
  });

  std::vector<int64_t> offsets(allocations.size());
  for (size_t placed = 0; placed < order.size(); ++placed) {
    const Allocation& next = allocations[order[placed]];
    std::vector<Interval> taken;
    for (const size_t other : std::span(order).first(placed)) {
      if (allocations[other].life.overlaps(next.life)) {
        taken.push_back({offsets[other], offsets[other] + allocations[other].bytes});
      }
    }
    const std::vector<Interval> gaps = gaps_between(std::move(taken), {0, INT64_MAX});
    offsets[order[placed]] =
        std::ranges::find_if(gaps, [&](Interval gap) { return gap.size() >= next.bytes; })->begin;
  }
  return offsets;
}

std::vector<Interval> gaps_between(std::vector<Interval> taken, Interval within) {
  std::ranges::sort(taken, {}, &Interval::begin);
  std::vector<Interval> gaps;
  for (const Interval& interval : taken) {
    const Interval gap{within.begin, std::min(interval.begin, within.end)};
    if (interval.empty()) continue;
    if (!gap.empty()) gaps.push_back(gap);
    within.begin = std::max(within.begin, interval.end);
  }
  if (!within.empty()) gaps.push_back(within);
  return gaps;
}

}  // namespace systolix
