// Where a program's cycles go, as `estimate` and `compile` report it.
#pragma once

#include <string>
#include <vector>

#include "core/program/program.h"
#include "reports/cycles.h"
#include "reports/files.h"
#include "sim/timing/profile.h"
#include "sim/timing/timing.h"

namespace systolix {

// A layer, or the whole program.
struct Work {
  int64_t macs = 0;
  CycleSplit split;
  LayerTraffic traffic;

  int64_t cycles() const { return split.total(); }
};

// The cycles in which a layer does not keep every multiplier busy.
struct Loss {
  size_t layer = 0;
  int64_t cycles = 0;
  std::string reason;  // for the largest part of them
};

struct EstimateReport {
  // The program must outlive the report.
  explicit EstimateReport(const Program& compiled);
  explicit EstimateReport(Program&&) = delete;

  CycleReport cycles() const { return {program, timing.cycles}; }

  Work total() const { return {program.macs(), timing.split, profile.total}; }
  Work work(size_t layer) const {
    return {program.layers[layer].macs, timing.layers[layer], profile.layers[layer]};
  }

  // The share of the array's multipliers that do the model's work, from 0 to 1.
  double utilisation(const Work& work) const;

  // What takes the most of its cycles: "array", "vector", "weights", "data" or "overhead".
  static std::string_view bound(const Work& work);

  // The few layers that lose the most, worst first.
  std::vector<Loss> largest_losses() const;

  int64_t external_bytes() const;

  const Program& program;
  Timing timing;
  Profile profile;
};

struct CompileReport {
  const EstimateReport& estimate;
  ProgramFileReport file;
};

// "3 CONV_2D+RELU", or the layer's own name if it has no operators.
std::string layer_title(const LayerInfo& layer);
std::string operators_text(const LayerInfo& layer);

std::string to_text(const EstimateReport& report);
std::string to_csv(const EstimateReport& report);
std::string to_json(const EstimateReport& report);
std::string to_html(const EstimateReport& report, const std::string& title);

std::string to_text(const CompileReport& report);
std::string to_json(const CompileReport& report);

// Every instruction in the Trace Event format, which Perfetto opens. `source` says whether the
// spans were predicted or recorded.
std::string to_trace(const Program& program, const ProgramSpans& times, std::string_view source);

}  // namespace systolix
