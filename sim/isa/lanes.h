// What the parts of the instruction-level model share.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "core/support/error.h"
#include "kernels/dot_product.h"

namespace systolix::isa_model {

constexpr int kMaxLanes = 64;

template <typename T>
using Lanes = std::array<T, kMaxLanes>;

// The model holds vectors in whole blocks of lanes, so that its loops need no remainders.
constexpr int kLaneBlock = PackedMatrix::kPanelColumns;
constexpr int padded_lanes(int lanes) { return std::max(lanes, kLaneBlock); }

// Calls visit(lane) for the lanes of whole blocks. No call may depend on another.
template <typename Visit>
void for_each_lane(int64_t lanes, const Visit& visit) {
  for (int64_t block = 0; block < lanes; block += kLaneBlock) {
#pragma omp simd
    for (int64_t lane = 0; lane < kLaneBlock; ++lane) visit(block + lane);
  }
}

constexpr int32_t saturated(int64_t value) {
  return static_cast<int32_t>(std::clamp<int64_t>(value, INT32_MIN, INT32_MAX));
}

// A bit for each lane.
using LaneMask = uint64_t;

// The lanes from `first` up to `end`, either of which may lie outside a vector.
constexpr LaneMask lane_range(int64_t first, int64_t end) {
  const auto below = [](int64_t n) {
    return n >= kMaxLanes ? ~LaneMask{0} : (LaneMask{1} << std::max<int64_t>(n, 0)) - 1;
  };
  return below(end) & ~below(first);
}

// The vectors of consecutive steps. The hardware may hold anything in a lane that was never set, so
// the model follows such lanes, and objects if one reaches a result.
template <typename T>
struct Vectors {
  Rows<T> values;
  LaneMask* undefined = nullptr;  // for each vector
  int count = 0;

  int64_t lanes() const { return values.stride; }
  Vectors part(int first, int length) const {
    return {{values[first], values.stride}, undefined + first, length};
  }
  // The two may overlap, if `other` comes first.
  void copy_to(Vectors other) const {
    std::copy(values.first, values[count], other.values.first);
    std::copy(undefined, undefined + count, other.undefined);
  }
};

using Operands = Vectors<int16_t>;
using Sums = Vectors<int32_t>;

template <typename T>
class VectorMemory {
 public:
  VectorMemory(int count, int lanes)
      : lanes_(lanes), values_(static_cast<size_t>(count) * lanes), undefined_(count) {}

  Vectors<T> part(int first, int count) {
    return Vectors<T>{{values_.data(), lanes_}, undefined_.data()}.part(first, count);
  }
  void forget() { std::ranges::fill(undefined_, ~LaneMask{0}); }

 private:
  int lanes_;
  std::vector<T> values_;
  std::vector<LaneMask> undefined_;
};

template <typename... Args>
[[noreturn]] void fault(std::string_view code, fmt::format_string<Args...> format, Args&&... args) {
  throw RunError(code, fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace systolix::isa_model
