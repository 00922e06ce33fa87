// A hash of one number, for sums that stand for a set, and for priorities that look random.
#pragma once

#include <cstdint>

namespace systolix {

// A step of SplitMix64. It is one to one, and each bit of the number changes about half of the
// result's.
constexpr uint64_t scrambled(uint64_t number) {
  uint64_t bits = number + 0x9e3779b97f4a7c15;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

}  // namespace systolix
