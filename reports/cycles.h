// A count of cycles, with all that must be said beside it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/program/program.h"
#include "reports/host_work.h"
#include "synth/fit.h"

namespace systolix {

double milliseconds_of(int64_t cycles, const Target& target);

struct CycleReport {
  CycleReport(const Program& program, int64_t cycles_of_run);

  double milliseconds() const { return milliseconds_of(cycles, target); }

  // Of samples, not of batches. There is none without cycles, or if they are not the model's time.
  std::optional<double> per_second() const;

  Target target;
  std::optional<Fit> fit;  // of the target on its part
  int64_t cycles;
  int64_t batch;  // how many samples, such as images, one run takes
  int64_t segments;
  std::vector<std::string> host_operators;
  int64_t host_macs;
  HostWork host_work;
};

// A sentence on what the target's part lacks; empty if it fits, or if the part's size is not known.
std::string misfit_text(const CycleReport& report);

}  // namespace systolix
