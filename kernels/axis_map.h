// Describes a move one axis at a time, and combines the axes into strided copies.
#pragma once

#include <span>
#include <vector>

#include "core/ir/options.h"

namespace systolix {

// What happens along one axis. An element's offsets are the sums of those from all axes.
struct AxisMap {
  CopyList runs;                       // copies and fills that together cover the axis
  std::vector<BlockCopy::Loop> whole;  // covers the axis in the destination
};

// Stands for a source offset where the destination is padding.
constexpr int64_t kNoSource = -1;

// An axis that one loop serves.
AxisMap linear_axis(BlockCopy::Loop loop, int64_t source_offset = 0);

// An axis with any source offset for each position. Regular patterns become few runs.
AxisMap listed_axis(std::span<const int64_t> source_offsets, int64_t destination_stride);

// Joins neighbours that differ by a constant step into one copy with one more loop, and repeats.
CopyList roll_up(CopyList copies);

// Every combination of the axes' runs, in normal form. A fill covers all later axes whole.
CopyList combine_axes(const std::vector<AxisMap>& axes);

}  // namespace systolix
