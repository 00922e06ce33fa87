#pragma once

#include <optional>
#include <span>

#include "core/isa.h"
#include "sim/isa/lanes.h"
#include "sim/isa/weight_stream.h"

namespace systolix::isa_model {

// One little-endian int32 for each column, from four rows of the stream.
Lanes<int32_t> take_words(WeightStream& weights, int columns);

// Turns sums into bytes: scale, round, add the zero point, clamp and look up.
class OutputStage {
 public:
  void use_unit_scale();
  void take_scales(WeightStream& weights, int columns);
  void take_table(WeightStream& weights);

  void convert(const isa::Compute& op, const int32_t* sums, std::span<uint8_t> bytes) const;

 private:
  Lanes<int32_t> multipliers_{};
  Lanes<int32_t> shifts_{};
  std::optional<std::array<uint8_t, 256>> table_;
};

}  // namespace systolix::isa_model
