// Turns the RTL, with one target's parameters, into a shared library.
#pragma once

#include <string>

#include "core/isa/target.h"
#include "sim/rtl/options.h"
#include "sim/rtl/pins.h"

namespace systolix {

// From the cache, or else built now. A missing verilator or g++ is a MissingToolError.
const CoreFunctions& load_verilated(const Hardware& hardware, const RtlOptions& options);

// All that the library depends on, which is its key in the cache.
std::string verilation_recipe(const Hardware& hardware, const RtlOptions& options);

// Runs `verilator --lint-only -Wall` in `folder`. A warning is an InternalError.
void lint_rtl(const Hardware& hardware, const std::filesystem::path& folder);

}  // namespace systolix
