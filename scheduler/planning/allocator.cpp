#include "scheduler/planning/allocator.h"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

#include "scheduler/planning/byte_set.h"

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
    collect(root_, life, 0, search);
    return first_common_gap(search.sets, search.floor, std::max<int64_t>(bytes, 1));
  }

  void take(Interval life, Interval bytes) { take(root_, life, bytes); }

 private:
  // A set of taken bytes, with a floor: an address below which no search need look. Take three
  // allocations, and a fourth that wants room for the time 0 to 2:
  //
  //   bytes 16-24   C C C C     A and C are recorded at the root, whose period is 0 to 4.
  //   bytes  8-16   B B . .     B is recorded at its child, whose period is 0 to 2.
  //   bytes  0-8    A A A A
  //         time    0 1 2 3
  //
  // The search steps past A in the root's set, past B in the child's, and past C in the root's
  // again. With thousands of such allocations, each search would repeat all those steps. So the
  // child keeps 24 as its floor, the first byte that is free in its own set and in its ancestors'
  // `throughout` sets, and the next search starts there. The root's floor is 8. Bytes are never
  // given back, so a floor only rises.
  struct Taken {
    ByteSet bytes;
    int64_t floor = 0;
  };

  struct Node {
    Taken throughout;  // by lives that cover this period, but not its parent's
    Taken sometime;    // by those, and by lives that cover only a part of this period
  };

  struct Position {
    size_t node;
    Interval period;

    std::array<Position, 2> halves() const {
      const int64_t middle = std::midpoint(period.begin, period.end);
      return {{{2 * node, {period.begin, middle}}, {2 * node + 1, {middle, period.end}}}};
    }
  };

  struct Search {
    ByteSets sets;  // together, all that is taken at some time of the life
    ByteSets path;  // those of them that belong to the current node's ancestors
    int64_t floor = 0;
  };

  void collect(const Position& at, Interval life, int64_t floor, Search& search) {
    Node& node = nodes_[at.node];
    if (!at.period.overlaps(life) || node.sometime.bytes.empty()) return;
    const bool is_whole = life.contains(at.period);
    Taken& taken = is_whole ? node.sometime : node.throughout;
    const size_t depth = search.path.size();
    if (!taken.bytes.empty()) {
      search.sets.push_back(&taken.bytes);
      search.path.push_back(&taken.bytes);
      floor = taken.floor = first_common_gap(search.path, std::max(floor, taken.floor), 1);
      search.floor = std::max(search.floor, floor);
    }
    if (!is_whole) {
      for (const Position& half : at.halves()) collect(half, life, floor, search);
    }
    search.path.resize(depth);
  }

  void take(const Position& at, Interval life, Interval bytes) {
    if (!at.period.overlaps(life)) return;
    nodes_[at.node].sometime.bytes.add(bytes);
    if (life.contains(at.period)) return nodes_[at.node].throughout.bytes.add(bytes);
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
