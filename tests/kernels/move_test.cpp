#include "kernels/move.h"

#include <algorithm>

#include "frontend/passes/simplify.h"
#include "kernels/axis_map.h"
#include "kernels/block_copy.h"
#include "tests/support/fixtures.h"
#include "tests/support/test.h"

namespace systolix {
namespace {

void count_writes(std::span<const BlockCopy::Loop> loops, int64_t offset,
                  std::vector<int>& writes) {
  if (loops.empty()) {
    ++writes.at(offset);
    return;
  }
  for (int64_t i = 0; i < loops[0].count; ++i)
    count_writes(loops.subspan(1), offset + i * loops[0].destination_stride, writes);
}

void check_description(const Graph& graph, const Operator& op) {
  std::vector<std::vector<int>> writes;
  writes.reserve(op.outputs.size());
  for (const TensorId id : op.outputs) writes.emplace_back(graph.tensors[id].elements());
  for (const BlockCopy& copy : block_copies(graph, op)) {
    CHECK(normalized(copy) == copy);
    count_writes(copy.loops, copy.destination_offset, writes.at(copy.output));
  }
  for (const std::vector<int>& counts : writes)
    CHECK(std::ranges::count(counts, 1) == std::ssize(counts));
}

size_t copy_count(std::string_view name) {
  const Graph graph = fixture(name).import();
  return block_copies(graph, graph.operators[0]).size();
}

}  // namespace

TEST_CASE("the copies of a move are in normal form and write each element once", "[kernels]") {
  for (const Fixture& example : fixtures()) {
    CAPTURE(example.name);
    for (const Graph& graph : {example.import(), simplify(example.import())}) {
      for (const Operator& op : graph.operators) {
        if (is_move(graph, op)) check_description(graph, op);
      }
    }
  }
}

TEST_CASE("regular moves are a single copy", "[kernels]") {
  for (const char* name :
       {"RESIZE_NEAREST_NEIGHBOR/int8/0", "BATCH_TO_SPACE_ND/int8/0", "SPACE_TO_BATCH_ND/int8/0",
        "DEPTH_TO_SPACE/int8/1", "GATHER/int8/2", "TILE/int8/2", "RESIZE_BILINEAR/int8/4"}) {
    CAPTURE(name);
    CHECK(copy_count(name) == 1);
  }
}

TEST_CASE("a periodic axis takes one run for each phase, however long it is", "[kernels]") {
  std::vector<int64_t> offsets(3000);
  for (int64_t i = 0; i < std::ssize(offsets); ++i) offsets[i] = 2 * i / 3;
  CHECK(listed_axis(offsets, 1).runs.size() == 3);
}

TEST_CASE("the normal form orders and merges loops", "[kernels]") {
  const BlockCopy copy{0, 0, 0, 5, 7, {{4, 1, 1}, {1, 99, 99}, {2, 50, 12}, {3, 4, 4}}};
  CHECK(normalized(copy) == BlockCopy{0, 0, 0, 5, 7, {{2, 50, 12}, {12, 1, 1}}});
}

}  // namespace systolix
