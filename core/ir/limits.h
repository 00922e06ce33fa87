// The limits on a graph. They lie far above real models, and keep index arithmetic from
// overflowing.
#pragma once

#include <cstdint>

namespace systolix {

constexpr int kMaxOperators = 100'000;
constexpr int kMaxTensors = 400'000;
constexpr int kMaxRank = 8;
constexpr int64_t kMaxTensorBytes = int64_t{1} << 30;
constexpr int kMaxWindow = 1 << 15;  // a window's size, stride or dilation along one axis

}  // namespace systolix
