#include "scheduler/layers/lane_code.h"

namespace systolix {

Formula Formula::plus(int32_t number) const {
  Formula result = *this;
  result.constant = number;
  return result;
}

Formula Formula::times(int32_t factor, int32_t right_shift) const {
  Formula result = *this;
  result.scaling = {factor, right_shift};
  return result;
}

Formula Formula::times(Register factor) const {
  Formula result = *this;
  result.multiplier = factor;
  return result;
}

Formula Formula::shifted_right(Register bits) const {
  Formula result = *this;
  result.shift = bits;
  return result;
}

Formula Formula::with_ties_outwards() const {
  Formula result = *this;
  result.rounding = isa::Rounding::kOnce;
  return result;
}

RegisterUse& LaneCode::append(Register result, const Formula& formula) {
  Nest& nest = nests_.emplace_back();
  nest.count_y = registers_;
  nest.lanes = nest.tail_lanes = lanes_;
  nest.finish.rounding = formula.rounding;
  Sweep& sweep = nest.sweeps.emplace_back(empty_sweep());
  if (formula.constant != 0) {
    nest.init = isa::Init::kBias;
    sweep.weights.biases = Ramp{formula.constant};
  }
  if (formula.scaling) set_scaling(nest, *formula.scaling);
  return nest.registers.emplace(RegisterUse{.addend = formula.addend,
                                            .addend_register = formula.operand,
                                            .multiplier = formula.multiplier,
                                            .shift = formula.shift,
                                            .total = isa::Total::kSum,
                                            .total_register = result});
}

void LaneCode::set(Register result, const Formula& formula) { append(result, formula); }

void LaneCode::add(Register result, const Formula& formula) {
  append(result, formula).continues_total = true;
}

void LaneCode::raise(Register result, const Formula& formula) {
  RegisterUse& use = append(result, formula);
  use.total = isa::Total::kMaximum;
  use.continues_total = true;
}

Sweep empty_sweep() {
  Sweep sweep;
  sweep.has_window = true;  // an empty one
  sweep.scalar = 0;
  return sweep;
}

void set_scaling(Nest& nest, const Scaling& scaling) {
  nest.scale = isa::Scale::kShared;
  nest.shared_scaling = scaling;
}

}  // namespace systolix
