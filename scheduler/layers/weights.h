// The weights of a layer on the array.
#pragma once

#include <cstdint>

#include "core/value.h"
#include "scheduler/layer.h"

namespace systolix {

struct Weights {
  Bytes bytes;
  Encoding encoding;

  // As the weight stream holds it.
  uint8_t operator[](int64_t index) const {
    return bytes.data()[index] ^ (encoding.is_unsigned ? 0x80 : 0);
  }

  // Of some weights, each less the zero point.
  int64_t sum(int64_t first, int64_t count, int64_t stride) const {
    int64_t total = -count * encoding.zero;
    for (int64_t i = 0; i < count; ++i) total += static_cast<int8_t>((*this)[first + i * stride]);
    return total;
  }

  // For sums, repeats and gathers on the array.
  static Weights identity(int64_t size) {
    std::vector<uint8_t> matrix(size * size);
    for (int64_t i = 0; i < size; ++i) matrix[i * size + i] = 1;
    return {Bytes(std::move(matrix)), {}};
  }
  static Weights ones(int64_t count) { return {Bytes(std::vector<uint8_t>(count, 1)), {}}; }

  // The byte for a cell that must add nothing.
  uint8_t unused() const { return static_cast<uint8_t>(encoding.zero); }
};

}  // namespace systolix
