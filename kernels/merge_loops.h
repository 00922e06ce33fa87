// Strided loop nests with as few loops as they need.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace systolix {

// Whether the outer loop steps to just where the inner one would go next, as {count 3, stride 4}
// does around {count 4, stride 1}. The two are then one loop: {count 12, stride 1}.
constexpr bool continues_loop(int64_t outer_stride, int64_t inner_count, int64_t inner_stride) {
  return outer_stride == inner_count * inner_stride;
}

// One loop over any number of operands.
struct OperandsLoop {
  int64_t count = 1;
  std::vector<int64_t> strides;  // for each operand
};

// Shortens a nest, outermost loop first, without changing which elements it visits or their order.
// A loop of one iteration goes. So does a loop that continues the next one for every operand.
//
// A Loop has a `count`, and strides_of(loop) is a list with its stride in each operand. Outer loops
// go first, and only while more than `fewest` are left.
template <typename Loop, typename StridesOf>
void merge_loops(std::vector<Loop>& loops, const StridesOf& strides_of, size_t fewest = 0) {
  const auto continues = [&](const Loop& outer, const Loop& inner) {
    return std::ranges::equal(strides_of(outer), strides_of(inner), [&](int64_t far, int64_t near) {
      return continues_loop(far, inner.count, near);
    });
  };
  for (size_t i = 0; i < loops.size() && loops.size() > fewest;) {
    const bool joins = i + 1 < loops.size() && continues(loops[i], loops[i + 1]);
    if (!joins && loops[i].count != 1) {
      ++i;
      continue;
    }
    if (joins) loops[i + 1].count *= loops[i].count;
    loops.erase(loops.begin() + static_cast<std::ptrdiff_t>(i));
    if (i > 0) --i;  // the loop before has a new neighbour
  }
}

}  // namespace systolix
