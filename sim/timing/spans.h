// When each instruction ran. The timing model predicts this, and the RTL records it.
#pragma once

#include <cstdint>
#include <vector>

namespace systolix {

struct CycleSpan {
  int64_t start = 0;
  int64_t end = 0;

  bool operator==(const CycleSpan&) const = default;
};

struct InstructionSpans {
  std::vector<CycleSpan> weights;    // from reaching its engine until its last burst is granted
  std::vector<CycleSpan> transfers;  // from having its tokens until it gives its own
  std::vector<CycleSpan> computes;   // from its first pass's start until it gives its token

  bool operator==(const InstructionSpans&) const = default;
};

// Those of each segment, in cycles from the start of the first.
using ProgramSpans = std::vector<InstructionSpans>;

}  // namespace systolix
