#include "scheduler/planning/byte_set.h"

#include <algorithm>
#include <iterator>

namespace systolix {

void ByteSet::add(Interval bytes) {
  if (bytes.empty()) return;
  auto next = ends_.upper_bound(bytes.begin);
  const bool extends = next != ends_.begin() && std::prev(next)->second >= bytes.begin;
  int64_t& end = (extends ? std::prev(next) : ends_.emplace_hint(next, bytes.begin, 0))->second;
  end = extends ? std::max(end, bytes.end) : bytes.end;
  for (; next != ends_.end() && next->first <= end; next = ends_.erase(next)) {
    end = std::max(end, next->second);
  }
}

int64_t ByteSet::first_gap(int64_t from, int64_t count) const {
  auto next = ends_.upper_bound(from);
  if (next != ends_.begin()) from = std::max(from, std::prev(next)->second);
  for (; next != ends_.end() && next->first < from + count; ++next) from = next->second;
  return from;
}

}  // namespace systolix
