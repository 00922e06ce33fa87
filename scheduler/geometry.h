// Every layer sees its operands as images: rows (y) of pixels (x) of channels (c), in bytes.
#pragma once

#include <algorithm>
#include <array>
#include <compare>
#include <cstdint>

#include "core/isa/footprint.h"
#include "core/support/arithmetic.h"

namespace systolix {

constexpr int kY = 0, kX = 1, kC = 2;
constexpr std::array<int, 3> kAxes{kY, kX, kC};

using Extent = std::array<int64_t, 3>;

constexpr int64_t volume(const Extent& extent) { return extent[kY] * extent[kX] * extent[kC]; }
constexpr Extent dense_strides(const Extent& extent) {
  return {extent[kX] * extent[kC], extent[kC], 1};
}

struct Span {
  int64_t begin = 0;
  int64_t count = 0;

  constexpr int64_t end() const { return begin + count; }
  constexpr Span clipped(int64_t extent) const {
    const int64_t first = std::clamp<int64_t>(begin, 0, extent);
    return {first, std::clamp<int64_t>(end(), first, extent) - first};
  }
  auto operator<=>(const Span&) const = default;
};

// The size of equal parts, as few as `limit` allows.
constexpr int64_t even_part(int64_t count, int64_t limit) {
  return ceil_div(count, ceil_div(count, limit));
}

// Visits spans of `part`, and a shorter last one, that cover 0 to `count`.
template <typename Visit>
void for_each_part(int64_t count, int64_t part, const Visit& visit) {
  for (int64_t begin = 0; begin < count; begin += part) {
    visit(Span{begin, std::min(part, count - begin)});
  }
}

using Box = std::array<Span, 3>;

constexpr Box whole(const Extent& extent) {
  return {Span{0, extent[kY]}, Span{0, extent[kX]}, Span{0, extent[kC]}};
}
constexpr Extent counts_of(const Box& box) { return {box[kY].count, box[kX].count, box[kC].count}; }

using BufferId = int32_t;

// An image inside a buffer. An input with an extent of 1 is repeated along that axis.
struct View {
  BufferId buffer = 0;
  int64_t offset = 0;
  Extent extent{};
  Extent stride{};

  constexpr int64_t offset_of(const Box& box) const {
    return offset + box[kY].begin * stride[kY] + box[kX].begin * stride[kX] +
           box[kC].begin * stride[kC];
  }
  bool operator==(const View&) const = default;
};

inline bool is_dense(const View& view) {
  return std::ranges::all_of(kAxes, [&](int axis) {
    return view.extent[axis] == 1 || view.stride[axis] == dense_strides(view.extent)[axis];
  });
}

// Whether each element has the same offset in both views, which may be of different buffers.
inline bool lie_alike(const View& a, const View& b) {
  return a.offset == b.offset && a.extent == b.extent && std::ranges::all_of(kAxes, [&](int axis) {
           return a.extent[axis] == 1 || a.stride[axis] == b.stride[axis];
         });
}

// The offsets from `first` on that the loops over an image reach, gaps included.
constexpr Interval reach_of(int64_t first, const Extent& extent, const Extent& stride) {
  Interval bytes{first, first + 1};
  for (const int axis : kAxes) {
    (stride[axis] < 0 ? bytes.begin : bytes.end) += (extent[axis] - 1) * stride[axis];
  }
  return bytes;
}

// Image number `index` of a buffer that holds such images back to back.
constexpr View dense_view(BufferId buffer, const Extent& extent, int64_t index = 0) {
  return {buffer, index * volume(extent), extent, dense_strides(extent)};
}

// Axis `order[i]` of the view becomes axis i; kNoAxis gives an axis of one element.
constexpr int kNoAxis = -1;
constexpr View reordered(const View& view, const std::array<int, 3>& order) {
  View result{view.buffer, view.offset, {1, 1, 1}, {}};
  for (const int axis : kAxes) {
    if (order[axis] == kNoAxis) continue;
    result.extent[axis] = view.extent[order[axis]];
    result.stride[axis] = view.stride[order[axis]];
  }
  return result;
}

// A box of a view, in the scratchpad.
struct Placed {
  Placed(int64_t first_address, const Extent& strides, const Box& part)
      : address(first_address), stride(strides), box(part) {
    // The stride of an empty box, or of an axis of one element, is never stepped. A window still
    // counts bytes by it, so it gets the value that a dense image would have.
    const bool is_empty = volume(counts_of(box)) == 0;
    if (is_empty || box[kC].count == 1) stride[kC] = 1;
    if (is_empty || box[kX].count == 1) stride[kX] = std::max<int64_t>(box[kC].count, 1);
  }

  // The position may lie outside the box.
  int64_t at(int64_t y, int64_t x, int64_t c) const {
    return address + (y - box[kY].begin) * stride[kY] + (x - box[kX].begin) * stride[kX] +
           (c - box[kC].begin) * stride[kC];
  }

  int64_t address;
  Extent stride;
  Box box;
};

// A part of a layer's work: some outputs, and some of the taps that are summed for each.
struct Chunk {
  Box output;
  Box taps;
};

}  // namespace systolix
