#pragma once

#include "core/isa.h"
#include "core/target.h"

namespace systolix::isa_model {

// The limits that docs/instruction-set.md puts on a compute instruction's fields, beyond their
// widths.
void check_rules(const isa::Compute& op, const Hardware& hardware);

// How many of an instruction's lines give results, and how many steps of such a line.
constexpr int result_lines(const isa::Compute& op) {
  return (op.count_y - op.lead_y + op.skip_y) / (op.skip_y + 1);
}
constexpr int results_in_line(const isa::Compute& op) {
  return (op.count_x - op.lead_x + op.skip_x) / (op.skip_x + 1);
}

}  // namespace systolix::isa_model
