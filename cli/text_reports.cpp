#include <fmt/format.h>

#include <algorithm>

#include "cli/report_text.h"
#include "cli/table.h"

namespace systolix::cli {

std::string percent(double share) { return fmt::format("{:.1f}%", 100 * share); }

std::string size_text(int64_t bytes) {
  if (bytes < 10 << 10) return counted(bytes, "byte");
  if (bytes < 1 << 20) return fmt::format("{:.1f} KiB", static_cast<double>(bytes) / (1 << 10));
  return fmt::format("{:.1f} MiB", static_cast<double>(bytes) / (1 << 20));
}

std::string tally(std::vector<std::string> names, std::string_view separator) {
  std::vector<std::string> items;
  while (!names.empty()) {
    const std::string name = names.front();
    const size_t count = std::erase(names, name);
    items.push_back(count == 1 ? name : fmt::format("{} x{}", name, count));
  }
  return fmt::to_string(fmt::join(items, separator));
}

std::string line(std::string_view label, const std::string& text) {
  return fmt::format("{:<13}{}\n", label, printable(text));
}

std::string target_line(const Target& target) {
  const Hardware& hardware = target.hardware;
  return line(
      "Target",
      fmt::format("{}: {}x{} array, {} KiB on chip, {}-bit bus, {}/cycle, latency {}", target.name,
                  hardware.rows, hardware.columns, hardware.on_chip_kib, 8 * hardware.bus_bytes,
                  counted(target.memory.bytes_per_cycle, "byte"), target.memory.latency_cycles));
}

std::string cycle_lines(const CycleReport& report) {
  const Program& program = report.program;
  const std::vector<std::string> host = program.host_operators();
  std::string host_text = host.empty() ? "nothing" : tally(host, ", ");
  if (program.host_macs > 0) host_text += fmt::format(" ({})", counted(program.host_macs, "MAC"));
  const std::string rate =
      report.cycles == 0 ? "" : fmt::format(", {:.1f} inferences/s", report.per_second());
  return target_line(program.target) +
         line("Cycles", fmt::format("{} in {}", with_commas(report.cycles),
                                    counted(std::ssize(program.segments()), "segment"))) +
         line("Time", fmt::format("{:.3f} ms at {} MHz{}{}", report.milliseconds(),
                                  program.target.clock_mhz, rate,
                                  host.empty() ? "" : ", accelerator only")) +
         line("On the host", host_text);
}

std::string to_text(const AssemblyReport& report) {
  return line("Program", fmt::format("{} ({})", report.file, size_text(report.file_bytes)));
}

std::string to_text(const ExportReport& report) {
  return line("Exported", fmt::format("{} files in {}; start with its README.md",
                                      report.files.size(), report.folder));
}

}  // namespace systolix::cli
