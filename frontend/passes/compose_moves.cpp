#include <algorithm>
#include <cstdlib>
#include <optional>

#include "core/ir/limits.h"
#include "frontend/edit.h"
#include "frontend/passes/passes.h"
#include "kernels/block_copy.h"
#include "kernels/move.h"

namespace systolix {
namespace {

using Loop = BlockCopy::Loop;

// `reader` with `view`, the one copy that makes its input, worked into it.
//
// The loops of `view` write a dense tensor, so they are the digits of its addresses. The result is
// again a strided copy if each loop of `reader` moves one digit, and no digit ever carries.
std::optional<BlockCopy> read_through(BlockCopy reader, const BlockCopy& view) {
  std::vector<int64_t> lowest;
  int64_t offset = view.source_offset;
  for (const Loop& digit : view.loops) {
    lowest.push_back(reader.source_offset / digit.destination_stride % digit.count);
    offset += lowest.back() * digit.source_stride;
  }
  std::vector<int64_t> highest = lowest;
  reader.source_offset = offset;

  for (size_t i = 0; i < reader.loops.size(); ++i) {
    Loop loop = reader.loops[i];
    if (loop.source_stride == 0) continue;
    const auto digit = std::ranges::find_if(view.loops, [&](const Loop& candidate) {
      return candidate.destination_stride <= std::abs(loop.source_stride);
    });
    if (loop.source_stride % digit->destination_stride != 0) return std::nullopt;
    const int64_t step = loop.source_stride / digit->destination_stride;

    // A loop that runs past its digit must split into whole laps of it.
    if ((loop.count - 1) * std::abs(step) >= digit->count) {
      const int64_t lap = digit->count / std::abs(step);
      if (digit->count % step != 0 || loop.count % lap != 0) return std::nullopt;
      reader.loops.push_back(
          {loop.count / lap, loop.source_stride * lap, loop.destination_stride * lap});
      loop.count = lap;
    }
    const auto place = digit - view.loops.begin();
    (step < 0 ? lowest : highest)[place] += (loop.count - 1) * step;
    if (lowest[place] < 0 || highest[place] >= digit->count) return std::nullopt;
    reader.loops[i] = {loop.count, step * digit->source_stride, loop.destination_stride};
  }
  reader = normalized(std::move(reader));
  return reader.loops.size() <= kMaxRank ? std::optional(reader) : std::nullopt;
}

// Lets all readers of `tensor` read `source` through `view`, or changes nothing.
void bypass(Graph& graph, const TensorUse& use, TensorId tensor, TensorId source,
            const BlockCopy& view) {
  std::vector<std::pair<int, Operator>> rewritten;
  int64_t elements_read = 0;
  for (const int index : use.consumers) {
    const Operator& reader = graph.operators[index];
    if (!is_move(graph, reader)) return;
    if (!rewritten.empty() && rewritten.back().first == index) continue;
    CopyList copies = block_copies(graph, reader);
    for (BlockCopy& copy : copies) {
      if (copy.input == BlockCopy::kFill || reader.inputs[copy.input] != tensor) continue;
      std::optional<BlockCopy> composed = read_through(copy, view);
      if (!composed) return;
      copy = std::move(*composed);
      elements_read += element_count(copy);
    }
    // A gather's indices are now in the copies.
    std::vector<TensorId> inputs = reader.inputs;
    if (reader.kind == OpKind::kGather || reader.kind == OpKind::kGatherNd) inputs.resize(1);
    std::ranges::replace(inputs, tensor, source);
    rewritten.emplace_back(
        index, make_operator(OpKind::kCopy, inputs, reader.outputs, reader, std::move(copies)));
  }

  // A copy that hops between elements is slow, and is better done once than repeated.
  const bool hops = !view.loops.empty() && std::abs(view.loops.back().source_stride) > 1;
  if (hops && elements_read > element_count(view)) return;
  for (auto& [index, op] : rewritten) graph.operators[index] = std::move(op);
}

}  // namespace

void compose_moves(Graph& graph) {
  const std::vector<TensorUse> uses = find_uses(graph);
  for (const Operator& op : graph.operators) {
    if (!is_move(graph, op)) continue;
    for (const BlockCopy& copy : block_copies(graph, op)) {
      const TensorId tensor = op.outputs[copy.output];
      const int64_t count = element_count(copy);
      if (copy.input == BlockCopy::kFill || count != graph.tensors[tensor].elements() ||
          uses[tensor].is_output)
        continue;
      const bool is_reshape =
          is_sequential(copy) && count == graph.input(op, copy.input).elements();
      if (!is_reshape) bypass(graph, uses[tensor], tensor, op.inputs[copy.input], copy);
    }
  }
}

}  // namespace systolix
