// The timing model: the RTL's exact cycles, without its data. It advances by pass and by burst, not
// by cycle. Each class in sim/timing/ mirrors the handshakes of the RTL module that it names.
#pragma once

#include <cstdint>
#include <vector>

#include "core/program/program.h"
#include "runtime/device.h"
#include "sim/timing/spans.h"

namespace systolix {

// What the compute engine did in each cycle.
struct CycleSplit {
  int64_t array = 0;
  int64_t vector = 0;
  int64_t weight_stalls = 0;
  int64_t activation_stalls = 0;  // waiting for a transfer, or for an earlier result
  int64_t other = 0;              // fetching instructions, and the last results' way out

  int64_t total() const { return array + vector + weight_stalls + activation_stalls + other; }
  CycleSplit& operator+=(const CycleSplit& more);
  bool operator==(const CycleSplit&) const = default;
};

struct SegmentTiming {
  Counters counters;                 // as the RTL's registers end up
  std::vector<CycleSplit> computes;  // of each compute instruction, since the one before
  InstructionSpans spans;            // from the segment's start
};

struct Timing {
  int64_t cycles = 0;
  int64_t dram_bytes = 0;  // whole beats, in both directions
  CycleSplit split;
  std::vector<CycleSplit> layers;  // parallel to Program::layers
  std::vector<SegmentTiming> segments;
};

// A program that can never end is a RunError with the code "deadlock".
SegmentTiming estimate_streams(const Streams& streams, const Target& target);
Timing estimate(const Program& program);

ProgramSpans spans_of(const Timing& timing);

}  // namespace systolix
