#pragma once

#include <cstdint>

namespace systolix {

// A hash: each bit of the result depends on every bit of the number.
constexpr uint64_t scrambled(uint64_t number) {
  constexpr uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
  uint64_t bits = number + 1;
  for (int round = 0; round < 3; ++round) {
    bits *= kGoldenRatio;
    bits ^= bits >> 32;
  }
  return bits;
}

}  // namespace systolix
