// What a program leaves to the host. No count of cycles includes it, so every report shows it.
#pragma once

#include <string>
#include <vector>

#include "core/program/program.h"

namespace systolix {

struct HostStepReport {
  int64_t segments_before = 0;
  std::vector<ModelOperator> operators = {};
  int64_t elements = 0;  // of each operator's largest tensor that is not constant, summed
  int64_t macs = 0;

  // It has only QUANTIZE, DEQUANTIZE and CAST, before the first segment or after the last.
  bool converts_an_end = false;

  std::string model = {};  // in a sweep, the one that has the step
};

struct HostWork {
  std::vector<HostStepReport> steps;  // in the order of running

  int64_t elements() const;
  int64_t macs() const;

  // Only then may the accelerator's time stand for the model's.
  bool only_converts_ends() const;
};

HostWork host_work_of(const Program& program);

// "after segment 1: SOFTMAX (10 elements, 0 MACs)"
std::string describe(const HostStepReport& step);

// A sentence on the steps that do more than convert an end; empty if there are none.
std::string host_warning(const HostWork& work);

}  // namespace systolix
