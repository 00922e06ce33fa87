#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/isa/isa.h"
#include "core/isa/target.h"
#include "sim/isa/lanes.h"

namespace systolix::isa_model {

// The runs that a segment's weight fetches name, as one stream of rows.
class WeightStream {
 public:
  WeightStream(std::span<const isa::WeightFetch> fetches, std::span<const uint8_t> constants,
               const Hardware& hardware);

  // A row has a byte for each column. The bytes last until the next call.
  std::span<const uint8_t> take_rows(int count);

  // One little-endian int32 for each column, from four rows.
  Lanes<int32_t> take_words();

  // Skips to the next multiple of the bus width.
  void end_pass();

  int64_t bytes_left() const { return total_bytes_ - taken_bytes_; }

 private:
  std::span<const isa::WeightFetch> fetches_;  // not yet begun
  std::span<const uint8_t> constants_;
  std::span<const uint8_t> run_;  // the rest of the current fetch
  std::vector<uint8_t> joined_;   // rows from more than one fetch
  int row_bytes_;
  int bus_bytes_;
  int64_t total_bytes_ = 0;
  int64_t taken_bytes_ = 0;
};

}  // namespace systolix::isa_model
