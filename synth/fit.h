// Whether a design fits an FPGA.
#pragma once

#include <optional>
#include <string>

#include "core/isa/target.h"
#include "synth/part.h"

namespace systolix {

struct Fit {
  Resources needed;
  Resources available;

  bool fits() const { return needed.fits_in(available); }

  // The largest share that is needed of any resource: over 1 if it does not fit.
  double largest_share() const;

  // What there is too little of, such as "353 DSPs of 220 and 150 block RAMs of 140".
  std::string shortages() const;

  // With some LUTs set aside, for the interconnect around the core and the resource model's error.
  Fit in_a_system() const;
};

// Of a target on its own part, by the resource model. None if the part's size is not known.
std::optional<Fit> fit_of(const Target& target);

}  // namespace systolix
