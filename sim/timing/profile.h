// What a program's layers move, and how full the scratchpad is, from its instructions and timing.
#pragma once

#include <cstdint>
#include <vector>

#include "core/program/program.h"
#include "sim/timing/timing.h"

namespace systolix {

struct LayerTraffic {
  int64_t bus_bytes = 0;      // whole beats of its instructions, weights, loads and stores
  int64_t on_chip_reads = 0;  // bytes, of the scratchpad
  int64_t on_chip_writes = 0;

  LayerTraffic& operator+=(const LayerTraffic& more);
};

// From `cycle` on, this many bytes of the scratchpad have been written and will be read.
struct Occupancy {
  int64_t cycle = 0;
  int64_t bytes = 0;

  bool operator==(const Occupancy&) const = default;
};

struct Profile {
  std::vector<LayerTraffic> layers;  // parallel to Program::layers
  LayerTraffic total;
  std::vector<Occupancy> occupancy;  // with the segments one after another
  int64_t peak_on_chip_bytes = 0;

  // For each transfer of each segment: the layer that first reads what it loads, or that wrote what
  // it stores. It is kNoLayer only in a segment that computes nothing.
  std::vector<std::vector<int32_t>> transfer_layers;
};

constexpr int32_t kNoLayer = -1;

Profile profile(const Program& program, const Timing& timing);

}  // namespace systolix
