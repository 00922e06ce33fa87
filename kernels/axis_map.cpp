#include "kernels/axis_map.h"

#include <utility>

#include "kernels/block_copy.h"

namespace systolix {
namespace {

// The longest repeating pattern that listed_axis looks for, as in a resize by 16/9.
constexpr int64_t kMaxPeriod = 16;

BlockCopy::Loop step_between(const BlockCopy& first, const BlockCopy& second) {
  return {1, second.source_offset - first.source_offset,
          second.destination_offset - first.destination_offset};
}

CopyList roll_up_once(CopyList copies) {
  CopyList rolled;
  for (size_t begin = 0, end = 0; begin < copies.size(); begin = end) {
    BlockCopy& first = copies[begin];
    BlockCopy::Loop step;
    for (end = begin + 1; end < copies.size(); ++end) {
      const BlockCopy& next = copies[end];
      if (next.input != first.input || next.loops != first.loops) break;
      if (end > begin + 1 && step_between(copies[end - 1], next) != step) break;
      step = step_between(copies[end - 1], next);
    }
    step.count = static_cast<int64_t>(end - begin);
    if (step.count > 1) first.loops.insert(first.loops.begin(), step);
    rolled.push_back(std::move(first));
  }
  return rolled;
}

// Treats the positions as `period` interleaved sequences.
CopyList interleaved_runs(std::span<const int64_t> source_offsets, int64_t destination_stride,
                          int64_t period) {
  CopyList runs;
  for (int64_t phase = 0; phase < period; ++phase) {
    CopyList points;
    for (int64_t i = phase; i < std::ssize(source_offsets); i += period) {
      const bool is_padding = source_offsets[i] == kNoSource;
      points.push_back({is_padding ? BlockCopy::kFill : 0,
                        0,
                        0,
                        is_padding ? 0 : source_offsets[i],
                        i * destination_stride,
                        {}});
    }
    for (BlockCopy& run : roll_up(std::move(points))) runs.push_back(std::move(run));
  }
  return runs;
}

void combine(std::span<const AxisMap> axes, BlockCopy partial, CopyList& copies) {
  if (axes.empty() || partial.input == BlockCopy::kFill) {
    for (const AxisMap& axis : axes)
      partial.loops.insert(partial.loops.end(), axis.whole.begin(), axis.whole.end());
    copies.push_back(normalized(std::move(partial)));
    return;
  }
  for (const BlockCopy& run : axes.front().runs) {
    BlockCopy extended = partial;
    extended.input = run.input;
    extended.source_offset += run.source_offset;
    extended.destination_offset += run.destination_offset;
    extended.loops.insert(extended.loops.end(), run.loops.begin(), run.loops.end());
    combine(axes.subspan(1), std::move(extended), copies);
  }
}

}  // namespace

AxisMap linear_axis(BlockCopy::Loop loop, int64_t source_offset) {
  return {{{0, 0, 0, source_offset, 0, {loop}}}, {loop}};
}

AxisMap listed_axis(std::span<const int64_t> source_offsets, int64_t destination_stride) {
  CopyList best = interleaved_runs(source_offsets, destination_stride, 1);
  for (int64_t period = 2; period <= kMaxPeriod && period < std::ssize(best); ++period) {
    CopyList runs = interleaved_runs(source_offsets, destination_stride, period);
    if (runs.size() < best.size()) best = std::move(runs);
  }
  return {std::move(best), {{std::ssize(source_offsets), 0, destination_stride}}};
}

CopyList roll_up(CopyList copies) {
  for (size_t before = 0; copies.size() != before;) {
    before = copies.size();
    copies = roll_up_once(std::move(copies));
  }
  return copies;
}

CopyList combine_axes(const std::vector<AxisMap>& axes) {
  CopyList copies;
  combine(axes, {}, copies);
  return copies;
}

}  // namespace systolix
