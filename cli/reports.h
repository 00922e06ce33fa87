// What each command found, as plain data, and its two printed forms.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "cli/options.h"
#include "core/program.h"
#include "sim/timing.h"

namespace systolix::cli {

// A count of cycles, with all that must be said beside it.
struct CycleReport {
  const Program& program;
  int64_t cycles = 0;

  double milliseconds() const {
    return static_cast<double>(cycles) / (1000 * program.target.clock_mhz);
  }
};

// The share of the array's multipliers that do a model's work, from 0 to 1.
inline double utilisation(int64_t macs, int64_t cycles, const Hardware& hardware) {
  if (cycles == 0) return 0;
  return static_cast<double>(macs) / static_cast<double>(cycles) /
         (hardware.rows * hardware.columns);
}

struct EstimateReport {
  const Program& program;
  Timing timing;
};

struct CompileReport {
  EstimateReport estimate;
  std::string file;
  int64_t file_bytes = 0;
};

struct RunReport {
  std::string engine;
  std::vector<ProgramTensor> outputs;
  std::vector<std::string> files;  // of the outputs
  std::string dump_folder;
  int dumped_tensors = 0;
  std::optional<CycleReport> cycles;  // the reference has none
};

struct AssemblyReport {
  std::string file;
  int64_t file_bytes = 0;
};

struct ExportReport {
  std::string folder;
  std::vector<std::string> files;  // inside it
};

std::string to_text(const EstimateReport& report);
std::string to_text(const CompileReport& report);
std::string to_text(const RunReport& report);
std::string to_text(const AssemblyReport& report);
std::string to_text(const ExportReport& report);

std::string to_json(const EstimateReport& report);
std::string to_json(const CompileReport& report);
std::string to_json(const RunReport& report);
std::string to_json(const AssemblyReport& report);
std::string to_json(const ExportReport& report);
std::string instructions_to_json(const Program& program);

template <typename Report>
std::string render(const Report& report, const Options& options) {
  return options.json ? to_json(report) : to_text(report);
}

}  // namespace systolix::cli
