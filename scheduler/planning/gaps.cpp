#include "scheduler/planning/gaps.h"

#include <algorithm>
#include <utility>

#include "core/support/scramble.h"

namespace systolix {

// A treap: a search tree by address, kept shallow by giving each node a priority that looks random
// and putting higher priorities nearer the root. A search skips subtrees whose gaps are too short.
struct Gaps::Node {
  using Tree = std::unique_ptr<Node>;

  explicit Node(Interval bytes) : gap(bytes) { sum_up(); }

  void sum_up() {
    span = gap;
    longest = total = gap.size();
    for (const Node* child : {lower.get(), higher.get()}) {
      if (child == nullptr) continue;
      span = {std::min(span.begin, child->span.begin), std::max(span.end, child->span.end)};
      longest = std::max(longest, child->longest);
      total += child->total;
    }
  }

  // Returns the lowest gaps, for which `is_low` holds, and leaves the others in `tree`.
  template <typename IsLow>
  static Tree split_off(Tree& tree, const IsLow& is_low) {
    if (!tree) return nullptr;
    if (!is_low(tree->gap)) {
      Tree low = split_off(tree->lower, is_low);
      tree->sum_up();
      return low;
    }
    Tree low = std::move(tree);
    tree = std::move(low->higher);
    low->higher = split_off(tree, is_low);
    low->sum_up();
    return low;
  }

  static Tree join(Tree low, Tree high) {
    if (!low || !high) return std::move(low ? low : high);
    if (scrambled(low->gap.begin) > scrambled(high->gap.begin)) {
      low->higher = join(std::move(low->higher), std::move(high));
      low->sum_up();
      return low;
    }
    high->lower = join(std::move(low), std::move(high->lower));
    high->sum_up();
    return high;
  }

  static std::optional<Interval> find(const Tree& tree, int64_t count, Interval within, From from) {
    if (!tree || tree->longest < count || !tree->span.overlaps(within)) return std::nullopt;
    const bool upwards = from == From::kBottom;
    if (auto found = find(upwards ? tree->lower : tree->higher, count, within, from)) return found;
    const int64_t begin = std::max(tree->gap.begin, within.begin);
    const int64_t end = std::min(tree->gap.end, within.end);
    if (end - begin >= count) {
      return upwards ? Interval{begin, begin + count} : Interval{end - count, end};
    }
    return find(upwards ? tree->higher : tree->lower, count, within, from);
  }

  Interval gap;
  Tree lower, higher;

  // Of all the gaps in this subtree.
  Interval span;
  int64_t longest = 0;
  int64_t total = 0;
};

Gaps::Gaps(Interval free) { insert(free); }
Gaps::Gaps(Gaps&&) noexcept = default;
Gaps& Gaps::operator=(Gaps&&) noexcept = default;
Gaps::~Gaps() = default;

void Gaps::take(Interval bytes) {
  const Interval around = remove_around(bytes);
  if (bytes.empty()) return insert(around);
  insert({around.begin, bytes.begin});
  insert({bytes.end, around.end});
}

void Gaps::release(Interval bytes) { insert(remove_around(bytes)); }

int64_t Gaps::total_bytes() const { return root_ ? root_->total : 0; }

std::optional<Interval> Gaps::find(int64_t count, Interval within, From from) const {
  return Node::find(root_, count, within, from);
}

Interval Gaps::remove_around(Interval bytes) {
  Node::Tree below = Node::split_off(root_, [&](Interval gap) { return gap.end < bytes.begin; });
  const Node::Tree met =
      Node::split_off(root_, [&](Interval gap) { return gap.begin <= bytes.end; });
  root_ = Node::join(std::move(below), std::move(root_));
  if (!met) return bytes;
  return {std::min(bytes.begin, met->span.begin), std::max(bytes.end, met->span.end)};
}

void Gaps::insert(Interval gap) {
  if (gap.empty()) return;
  Node::Tree below = Node::split_off(root_, [&](Interval each) { return each.begin < gap.begin; });
  root_ = Node::join(Node::join(std::move(below), std::make_unique<Node>(gap)), std::move(root_));
}

}  // namespace systolix
