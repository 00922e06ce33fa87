// Arithmetic on the lane registers. Each statement is one nest, which takes a step for each
// register of a run. This doubles the fixed-point product of `a` and `b`, in every lane of every
// register:
//
//     code.set(product, value_of(a).times(b));
//     code.set(product, value_of(product).times(2));
#pragma once

#include <optional>
#include <vector>

#include "scheduler/nest.h"

namespace systolix {

// (register + constant) * multiplier / 2^shift, rounded, and saturated to 32 bits. The sum wraps.
// Ties go up, as long as the shift is at most 31.
struct Formula {
  isa::Addend addend = isa::Addend::kNone;
  Register operand{};
  int32_t constant = 0;
  std::optional<Scaling> scaling{};
  std::optional<Register> multiplier{};
  std::optional<Register> shift{};
  isa::Rounding rounding = isa::Rounding::kTwice;

  Formula plus(int32_t number) const;
  Formula times(int32_t factor, int32_t right_shift = 0) const;
  // These two take their factor as a fraction of 31 bits.
  Formula times(Register factor) const;
  Formula times_fraction(int32_t factor) const { return times(factor, 31); }
  Formula shifted_right(Register bits) const;
  // Down for a negative sum, and up for any other.
  Formula with_ties_outwards() const;
};

inline Formula constant(int32_t number) { return Formula{}.plus(number); }
inline Formula value_of(Register source) { return {isa::Addend::kValue, source}; }
inline Formula bit_length_of(Register source) { return {isa::Addend::kLength, source}; }

class LaneCode {
 public:
  // Appends to `nests`. Each run has `registers` registers in use.
  LaneCode(std::vector<Nest>& nests, int64_t registers, const Hardware& hardware)
      : nests_(nests), registers_(registers), lanes_(hardware.columns) {}

  void set(Register result, const Formula& formula);
  void add(Register result, const Formula& formula);    // saturates
  void raise(Register result, const Formula& formula);  // to the greater of the two

 private:
  RegisterUse& append(Register result, const Formula& formula);

  std::vector<Nest>& nests_;
  int64_t registers_;
  int64_t lanes_;
};

// Run number `index` of `count` equal ones.
constexpr int32_t run_length(int count) { return isa::kLaneRegisters / count; }
constexpr Register run_of(int index, int count) { return {index * run_length(count)}; }

// A sweep that reads nothing and adds nothing.
Sweep empty_sweep();

// Gives a finishing nest this scaling for all its lanes.
void set_scaling(Nest& nest, const Scaling& scaling);

}  // namespace systolix
