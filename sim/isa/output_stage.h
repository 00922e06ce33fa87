#pragma once

#include <optional>
#include <vector>

#include "core/isa/isa.h"
#include "sim/isa/lane_registers.h"
#include "sim/isa/lanes.h"
#include "sim/isa/weight_stream.h"

namespace systolix::isa_model {

// Turns sums into bytes: scale, round, add the zero point, clamp and look up.
class OutputStage {
 public:
  void use_unit_scale(const isa::Compute& op);
  void take_scales(WeightStream& stream, isa::Rounding rounding);
  void take_table(WeightStream& stream);
  void forget_table() { table_.reset(); }

  // Changes the pass's scales to those of one line. Returns the lanes whose scale is undefined.
  LaneMask use_registers(const isa::Compute& op, const LaneRegisters& registers, int line);

  // Uses up the sums. The bytes last until the next call.
  Rows<const uint8_t> convert(const isa::Compute& op, Sums sums);

  // Turns the sums into what the instruction's total takes.
  void scale_for_total(const isa::Compute& op, Sums sums) const;

 private:
  struct Scales {
    Lanes<int32_t> multipliers{};
    Lanes<int64_t> shifts{};
    // What rounding adds before the shift, which depends only on the sum's sign.
    Lanes<int64_t> if_negative{};
    Lanes<int64_t> otherwise{};
  };

  void set_shift(int64_t lane, int shift, isa::Rounding rounding);
  void scale_and_clamp(Sums sums, int64_t zero, int64_t low, int64_t high) const;

  Scales scales_;
  Lanes<uint8_t> pass_shifts_{};  // before a register adds to them
  std::optional<std::array<uint8_t, 256>> table_;
  std::vector<uint8_t> bytes_;
};

}  // namespace systolix::isa_model
