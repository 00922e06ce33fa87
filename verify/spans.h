// Where a probe's bytes lie in its tensor, and which of them lie in a band.
#pragma once

#include <algorithm>

#include "core/isa/footprint.h"
#include "core/program/probes.h"

namespace systolix {

// From the first to the last byte of the tensor that a probe shows.
inline Interval extent_of(const Probe& probe) {
  Interval extent{probe.offset, int64_t{probe.offset} + 1};
  for (const Probe::Loop& loop : probe.loops) {
    const int64_t reach = int64_t{loop.count - 1} * loop.tensor_stride;
    (reach < 0 ? extent.begin : extent.end) += reach;
  }
  return extent;
}

// As for_each_span, but only for the bytes whose offsets in the tensor are within `band`.
template <typename Visit>
void for_each_span_within(Interval band, const Probe& probe, const Visit& visit) {
  const auto visit_overlap = [&](int64_t offset, int64_t address, int64_t length) {
    const int64_t begin = std::max(offset, band.begin);
    const int64_t end = std::min(offset + length, band.end);
    if (begin < end) visit(begin, address + begin - offset, end - begin);
  };
  if (probe.loops.size() < 2) return for_each_span(probe, visit_overlap);

  // A tall piece meets many bands, so skip the turns of its outermost loop that miss this one.
  const Probe::Loop outer = probe.loops.front();
  Probe turn = probe;
  turn.loops.erase(turn.loops.begin());
  for (int32_t i = 0; i < outer.count; ++i) {
    turn.offset = probe.offset + i * outer.tensor_stride;
    turn.address = probe.address + i * outer.scratchpad_stride;
    if (extent_of(turn).overlaps(band)) for_each_span(turn, visit_overlap);
  }
}

}  // namespace systolix
