// What each command found, as plain data, and its two printed forms.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "cli/options.h"
#include "core/program/program.h"
#include "sim/timing/timing.h"

namespace systolix::cli {

// A count of cycles, with all that must be said beside it.
struct CycleReport {
  const Program& program;
  int64_t cycles = 0;

  double milliseconds() const {
    return static_cast<double>(cycles) / (1000 * program.target.clock_mhz);
  }
  double per_second() const { return 1000 / milliseconds(); }  // infinite without cycles
};

struct AssemblyReport {
  std::string file;
  int64_t file_bytes = 0;
};

struct ExportReport {
  std::string folder;
  std::vector<std::string> files;  // inside it
};

std::string to_text(const AssemblyReport& report);
std::string to_text(const ExportReport& report);

std::string to_json(const AssemblyReport& report);
std::string to_json(const ExportReport& report);
std::string instructions_to_json(const Program& program);

template <typename Report>
std::string render(const Report& report, const Options& options) {
  return options.json ? to_json(report) : to_text(report);
}

}  // namespace systolix::cli
