#pragma once

#include <optional>
#include <vector>

#include "core/isa/isa.h"
#include "sim/isa/lanes.h"
#include "sim/isa/weight_stream.h"

namespace systolix::isa_model {

// Turns sums into bytes: scale, round, add the zero point, clamp and look up.
class OutputStage {
 public:
  void use_unit_scale();
  void take_scales(WeightStream& stream, isa::Rounding rounding);
  void take_table(WeightStream& stream);
  void forget_table() { table_.reset(); }

  // Uses up the sums. The bytes last until the next call.
  Rows<const uint8_t> convert(const isa::Compute& op, Sums sums);

 private:
  struct Scales {
    Lanes<int32_t> multipliers{};
    Lanes<int64_t> shifts{};
    // What rounding adds before the shift, which depends only on the sum's sign.
    Lanes<int64_t> if_negative{};
    Lanes<int64_t> otherwise{};
  };

  Scales scales_;
  std::optional<std::array<uint8_t, 256>> table_;
  std::vector<uint8_t> bytes_;
};

}  // namespace systolix::isa_model
