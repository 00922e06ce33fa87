// A target's FPGA cost and clock, as the open tools found them.
#pragma once

#include <optional>
#include <string>

#include "synth/nextpnr.h"
#include "synth/yosys.h"

namespace systolix {

struct SynthReport {
  Target target;
  Part part;
  Synthesis synthesis;
  std::optional<Routing> routing;

  bool overflows() const { return part.capacity && !synthesis.used.fits_in(*part.capacity); }
};

std::string to_text(const SynthReport& report);
std::string to_json(const SynthReport& report);

}  // namespace systolix
