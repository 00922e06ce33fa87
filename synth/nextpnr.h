// Places and routes an ECP5 netlist with nextpnr.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include "synth/part.h"

namespace systolix {

struct CriticalPath {
  std::string from;  // a register or a RAM, by its name in the RTL
  std::string to;
  double logic_ns = 0;
  double routing_ns = 0;
};

struct Routing {
  double fmax_mhz = 0;
  CriticalPath critical_path;
};

// Takes the netlist that `synthesize` left in `folder`. The core has more ports than a package has
// pins, so it is placed in a shell that has a register on every port, as an interconnect would.
// `clock_mhz` is what the tool aims for.
Routing place_and_route(const Part& part, double clock_mhz, uint32_t seed,
                        const std::filesystem::path& folder);

}  // namespace systolix
