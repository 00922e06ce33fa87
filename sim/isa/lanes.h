// What the parts of the instruction-level model share.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "core/error.h"

namespace systolix::isa_model {

constexpr int kMaxLanes = 64;

// The model holds vectors in whole blocks of lanes, so that its loops need no remainders.
constexpr int kLaneBlock = 16;
constexpr int padded_lanes(int lanes) { return std::max(lanes, kLaneBlock); }

// A bit for each lane.
using LaneMask = uint64_t;

// The lanes from `first` up to `end`, either of which may lie outside a vector.
constexpr LaneMask lane_range(int64_t first, int64_t end) {
  const auto below = [](int64_t n) {
    return n >= kMaxLanes ? ~LaneMask{0} : (LaneMask{1} << std::max<int64_t>(n, 0)) - 1;
  };
  return below(end) & ~below(first);
}

template <typename T>
using Lanes = std::array<T, kMaxLanes>;

// The vector that one step reads. The hardware may read anything for a lane that lies outside the
// scratchpad, so the model follows those lanes and objects if one reaches a result.
struct Operand {
  Lanes<int8_t> values{};
  LaneMask undefined = 0;
};

template <typename... Args>
[[noreturn]] void fault(std::string_view code, fmt::format_string<Args...> format, Args&&... args) {
  throw RunError(code, fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace systolix::isa_model
