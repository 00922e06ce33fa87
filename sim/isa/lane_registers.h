#pragma once

#include "core/isa/register_use.h"
#include "sim/isa/lanes.h"

namespace systolix::isa_model {

// One number for each lane.
struct Words {
  Lanes<int32_t> values{};
  LaneMask undefined = ~LaneMask{0};
};

// The registers of the wide lanes, and the totals on their way there.
class LaneRegisters {
 public:
  explicit LaneRegisters(const Hardware& hardware) : hardware_(hardware) {}

  int lanes() const { return hardware_.columns; }
  void forget();

  // That the instruction's runs of registers exist, and that none is read before it is written.
  void check_runs(const isa::Compute& op);

  // What a line finds under the number `first`.
  Words read(const isa::Compute& op, int first, int line) const;

  // `sums` are those of one line, here and below.
  void add_addend(const isa::Compute& op, int line, Sums sums) const;

  // The sums are already scaled.
  void add_to_total(const isa::Compute& op, int line, Sums sums);

 private:
  void begin_total(const isa::Compute& op, int line);
  void end_total(const isa::Compute& op, int line);
  Words& total_register(const isa::Compute& op, int line);

  Hardware hardware_;
  std::array<Words, isa::kLaneRegisters> registers_;
  Lanes<int64_t> totals_{};
  LaneMask undefined_totals_ = 0;
  Interval in_flight_;  // the run of the last total, if that wrote in every step
};

}  // namespace systolix::isa_model
