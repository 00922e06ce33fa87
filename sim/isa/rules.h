#pragma once

#include "core/isa/isa.h"
#include "core/isa/target.h"

namespace systolix::isa_model {

// The limits that docs/instruction-set.md puts on a compute instruction's fields, beyond their
// widths.
void check_rules(const isa::Compute& op, const Hardware& hardware);

}  // namespace systolix::isa_model
