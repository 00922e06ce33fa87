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

// One copy that does the work of two: `view` makes a tensor, and `reader` reads that tensor.
//
// `view` writes its tensor densely, so an offset in it is a mixed-radix number with one digit for
// each loop. In a [3,4] tensor, offset 6 has the digits 1 and 2. The two copies compose if each
// loop of `reader` changes just one digit, and no digit ever carries into the next.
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

class Composer {
 public:
  explicit Composer(Graph& graph)
      : graph_(graph),
        uses_(find_uses(graph)),
        copies_(graph.operators.size()),
        readers_(graph.tensors.size()),
        sources_(graph.tensors.size()) {
    for (size_t i = 0; i < graph.operators.size(); ++i) {
      const Operator& op = graph.operators[i];
      if (!is_move(graph, op)) continue;
      for (BlockCopy& copy : copies_[i].emplace(block_copies(graph, op))) {
        if (copy.input != BlockCopy::kFill) readers_[op.inputs[copy.input]].push_back(&copy);
      }
    }
  }

  void run() {
    for (size_t i = 0; i < graph_.operators.size(); ++i) {
      if (!copies_[i]) continue;
      Operator& op = graph_.operators[i];
      redirect(op, *copies_[i]);
      for (const BlockCopy& copy : *copies_[i]) {
        if (is_view(op, copy)) bypass(op.outputs[copy.output], op.inputs[copy.input], copy);
      }
    }
  }

 private:
  // Whether the copy makes all of a tensor that only moves read, and is more than a reshape.
  bool is_view(const Operator& op, const BlockCopy& copy) const {
    const TensorId tensor = op.outputs[copy.output];
    const int64_t count = element_count(copy);
    return copy.input != BlockCopy::kFill && count == graph_.tensors[tensor].elements() &&
           !(is_sequential(copy) && count == graph_.input(op, copy.input).elements()) &&
           !uses_[tensor].is_output &&
           std::ranges::all_of(uses_[tensor].consumers,
                               [&](int reader) { return copies_[reader].has_value(); });
  }

  // Lets all the copies that read `tensor` read `source` through `view`, or changes nothing.
  void bypass(TensorId tensor, TensorId source, const BlockCopy& view) {
    CopyList composed;
    int64_t elements_read = 0;
    for (const BlockCopy* reader : readers_[tensor]) {
      std::optional<BlockCopy> copy = read_through(*reader, view);
      if (!copy) return;
      elements_read += element_count(*copy);
      composed.push_back(std::move(*copy));
    }
    // A copy that hops between elements is slow, and is better done once than repeated.
    const bool hops = !view.loops.empty() && std::abs(view.loops.back().source_stride) > 1;
    if (hops && elements_read > element_count(view)) return;
    for (size_t i = 0; i < composed.size(); ++i) *readers_[tensor][i] = std::move(composed[i]);
    sources_[tensor] = source;
  }

  // A move with a bypassed input becomes a COPY of the sources.
  void redirect(Operator& op, const CopyList& copies) const {
    if (std::ranges::none_of(op.inputs, [&](TensorId id) { return sources_[id].has_value(); }))
      return;
    std::vector<TensorId> inputs = op.inputs;
    // A gather's indices are now in the copies.
    if (op.kind == OpKind::kGather || op.kind == OpKind::kGatherNd) inputs.resize(1);
    for (TensorId& id : inputs) id = sources_[id].value_or(id);
    op = make_operator(OpKind::kCopy, std::move(inputs), op.outputs, op, copies);
  }

  Graph& graph_;
  std::vector<TensorUse> uses_;
  std::vector<std::optional<CopyList>> copies_;   // of each operator that is a move
  std::vector<std::vector<BlockCopy*>> readers_;  // those of the copies that read each tensor
  std::vector<std::optional<TensorId>> sources_;  // what they read instead, once it is bypassed
};

}  // namespace

void compose_moves(Graph& graph) { Composer(graph).run(); }

}  // namespace systolix
