#pragma once

#include <cstdint>
#include <span>

#include "core/isa.h"
#include "core/target.h"

namespace systolix::isa_model {

// The runs that a segment's weight fetches name, as one stream of rows.
class WeightStream {
 public:
  WeightStream(std::span<const isa::WeightFetch> fetches, std::span<const uint8_t> constants,
               const Hardware& hardware);

  // A byte for each column.
  const uint8_t* take_row();

  // Skips to the next multiple of the bus width.
  void end_tile();

  int64_t bytes_left() const { return total_bytes_ - taken_bytes_; }

 private:
  std::span<const isa::WeightFetch> fetches_;  // not yet begun
  std::span<const uint8_t> constants_;
  std::span<const uint8_t> run_;  // the rest of the current fetch
  int row_bytes_;
  int bus_bytes_;
  int64_t total_bytes_ = 0;
  int64_t taken_bytes_ = 0;
};

}  // namespace systolix::isa_model
