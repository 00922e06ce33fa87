#pragma once

#include <vector>

#include "core/isa/isa.h"

namespace systolix {

// The instructions of one run of the accelerator, for each of its three engines.
struct Streams {
  std::vector<isa::WeightFetch> weights;
  std::vector<isa::Transfer> transfers;
  std::vector<isa::Compute> computes;

  bool operator==(const Streams&) const = default;
};

}  // namespace systolix
