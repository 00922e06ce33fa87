#include "scheduler/planning/allocator.h"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

#include "scheduler/byte_set.h"

namespace systolix {
namespace {

using ByteSets = std::vector<const ByteSet*>;

// The lowest address, from `from` on, at which `count` bytes are outside all the sets.
int64_t first_common_gap(const ByteSets& sets, int64_t from, int64_t count) {
  for (int64_t before = -1; before != from;) {
    before = from;
    for (const ByteSet* set : sets) from = set->first_gap(from, count);
  }
  return from;
}

// Which bytes are taken when. It is a segment tree: the root stands for all time, and each node's
// children for the halves of its period. Any life is a few whole periods, so a question about it
// looks at a few sets, however many allocations are alive.
class Calendar {
 public:
  explicit Calendar(int64_t end)
      : root_{1, {0, static_cast<int64_t>(std::bit_ceil<uint64_t>(end))}},
        nodes_(2 * root_.period.end) {}

  int64_t lowest_fit(Interval life, int64_t bytes) {
    Search search;
    collect(root_, life, search);
    return first_common_gap(search.sets, search.floor, std::max<int64_t>(bytes, 1));
  }

  void take(Interval life, Interval bytes) { take(root_, life, bytes); }

 private:
  struct Node {
    ByteSet throughout;  // taken for all of the period, and not recorded for a longer one
    ByteSet sometime;    // that, and all that is recorded for the period's parts
    int64_t floor = 0;   // every byte below is taken at some time of the period
  };

  struct Position {
    size_t node;
    Interval period;

    std::array<Position, 2> halves() const {
      const int64_t middle = std::midpoint(period.begin, period.end);
      return {{{2 * node, {period.begin, middle}}, {2 * node + 1, {middle, period.end}}}};
    }
    bool lies_in(Interval life) const {
      return life.begin <= period.begin && period.end <= life.end;
    }
  };

  struct Search {
    ByteSets sets;  // together, all that is taken at some time of the life
    ByteSets path;  // those of them that belong to the current node's ancestors
    int64_t floor = 0;
  };

  void collect(const Position& at, Interval life, Search& search) {
    Node& node = nodes_[at.node];
    if (!at.period.overlaps(life) || node.sometime.empty()) return;
    const ByteSet& taken = at.lies_in(life) ? node.sometime : node.throughout;
    if (!taken.empty()) {
      search.sets.push_back(&taken);
      search.path.push_back(&taken);
    }
    if (at.lies_in(life)) {
      // Sets can interleave. The floor saves stepping through the same bytes again and again.
      node.floor = first_common_gap(search.path, node.floor, 1);
      search.floor = std::max(search.floor, node.floor);
    } else {
      for (const Position& half : at.halves()) collect(half, life, search);
    }
    if (!taken.empty()) search.path.pop_back();
  }

  void take(const Position& at, Interval life, Interval bytes) {
    if (!at.period.overlaps(life)) return;
    nodes_[at.node].sometime.add(bytes);
    if (at.lies_in(life)) return nodes_[at.node].throughout.add(bytes);
    for (const Position& half : at.halves()) take(half, life, bytes);
  }

  Position root_;
  std::vector<Node> nodes_;
};

}  // namespace

std::vector<int64_t> allocate(std::span<const Allocation> allocations) {
  std::vector<size_t> order(allocations.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{}, [&](size_t i) {
    return std::pair(allocations[i].urgency, allocations[i].bytes);
  });

  int64_t end = 0;
  for (const Allocation& each : allocations) end = std::max(end, each.life.end);
  Calendar calendar(end);
  std::vector<int64_t> offsets(allocations.size());
  for (const size_t i : order) {
    const Allocation& next = allocations[i];
    offsets[i] = calendar.lowest_fit(next.life, next.bytes);
    calendar.take(next.life, {offsets[i], offsets[i] + next.bytes});
  }
  return offsets;
}

}  // namespace systolix
