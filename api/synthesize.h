// Finds a target's FPGA cost and clock, with Yosys and nextpnr.
#pragma once

#include "api/choices.h"
#include "frontend/load.h"
#include "reports/synthesis.h"

namespace systolix {

struct SynthOptions {
  std::filesystem::path rtl = {};  // an edited copy of the RTL, in place of the one built in
  bool routes = true;              // an ECP5 design that fits; that takes minutes
  uint32_t seed = 0;               // of the placer
  FolderOptions folder = {};       // if it has a path, it gets the scripts, logs and netlists
  Notify notify = {};              // told as each tool starts
};

SynthReport synthesize(const Target& target, const SynthOptions& options = {});

}  // namespace systolix
