// A count of cycles, with all that must be said beside it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/program/program.h"
#include "synth/fit.h"

namespace systolix {

double milliseconds_of(int64_t cycles, const Target& target);

struct CycleReport {
  CycleReport(const Program& program, int64_t cycles_of_run);

  double milliseconds() const { return milliseconds_of(cycles, target); }
  double per_second() const;  // of samples, not of batches; infinite without cycles

  Target target;
  std::optional<Fit> fit;  // of the target on its part
  int64_t cycles;
  int64_t batch;  // how many samples, such as images, one run takes
  int64_t segments;
  std::vector<std::string> host_operators;
  int64_t host_macs;
};

// A sentence on what the target's part lacks; empty if it fits, or if the part's size is not known.
std::string misfit_text(const CycleReport& report);

}  // namespace systolix
