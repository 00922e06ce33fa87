#include <fmt/format.h>

#include <algorithm>

#include "reports/lines.h"
#include "reports/table.h"

namespace systolix {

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

std::string describe(const Target& target) {
  const Hardware& hardware = target.hardware;
  return fmt::format("{}: {}x{} array, {} KiB on chip, {}-bit bus, {}/cycle, latency {}",
                     target.name, hardware.rows, hardware.columns, hardware.on_chip_kib,
                     8 * hardware.bus_bytes, counted(target.memory.bytes_per_cycle, "byte"),
                     target.memory.latency_cycles);
}

std::string target_line(const Target& target) { return line("Target", describe(target)); }

std::string input_lines(const std::vector<InputFile>& files) {
  std::string text;
  for (const auto& [index, name, file] : files) {
    text += line(fmt::format("Input {}", index), fmt::format("{}: '{}'", file, name));
  }
  return text;
}

std::string cycle_lines(const CycleReport& report) {
  const std::vector<std::string>& host = report.host_operators;
  std::string host_text = host.empty() ? "nothing" : tally(host, ", ");
  if (report.host_macs > 0) host_text += fmt::format(" ({})", counted(report.host_macs, "MAC"));
  std::string time =
      fmt::format("{:.3f} ms at {} MHz", report.milliseconds(), report.target.clock_mhz);
  if (report.batch > 1) time += fmt::format(" for a batch of {}", report.batch);
  if (report.cycles > 0) time += fmt::format(", {:.1f} inferences/s", report.per_second());
  if (!host.empty()) time += ", accelerator only";
  const std::string misfit = misfit_text(report);
  return target_line(report.target) + (misfit.empty() ? "" : line("Too big", misfit)) +
         line("Cycles", fmt::format("{} in {}", with_commas(report.cycles),
                                    counted(report.segments, "segment"))) +
         line("Time", time) + line("On the host", host_text);
}

}  // namespace systolix
