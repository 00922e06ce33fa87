// The weights of a layer on the array.
#pragma once

#include <cstdint>

#include "core/ir/value.h"
#include "scheduler/layer.h"

namespace systolix {

struct Weights {
  Bytes bytes;
  Encoding encoding;

  // As the weight stream holds it.
  uint8_t operator[](int64_t index) const { return bytes.data()[index] ^ sign_flip(); }

  // Copies runs of weights, as the weight stream holds them, each down one column of `to`. The runs
  // start `spacing` apart.
  void copy_to_columns(Span first_run, int64_t runs, int64_t spacing, uint8_t* to,
                       int64_t row_bytes) const {
    // Locals, since a store through `to` could change a member for all that the C++ compiler knows.
    const uint8_t flip = sign_flip();
    const uint8_t* from = bytes.data() + first_run.begin;
    for (int64_t column = 0; column < runs; ++column) {
#pragma GCC unroll 8
      for (int64_t row = 0; row < first_run.count; ++row) {
        to[row * row_bytes + column] = from[column * spacing + row] ^ flip;
      }
    }
  }

  // The sum of some weights, each less the zero point. It wraps as the accumulators do.
  uint32_t sum(int64_t first, int64_t count, int64_t stride) const {
    auto total = static_cast<uint32_t>(-count * encoding.zero);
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

  // What turns a stored byte into one of the signed domain, and back.
  uint8_t sign_flip() const { return encoding.is_unsigned ? 0x80 : 0; }
};

}  // namespace systolix
