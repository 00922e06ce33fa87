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

std::string tally(const std::vector<ModelOperator>& operators, std::string_view separator) {
  std::vector<std::string> names;
  names.reserve(operators.size());
  for (const ModelOperator& op : operators) names.push_back(op.name);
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

std::string with_host_lines(const std::string& summary, const HostWork& work) {
  if (work.steps.empty()) return summary + line("On the host", "nothing");
  std::string steps;
  for (const HostStepReport& step : work.steps) {
    steps += line(steps.empty() ? "On the host" : "", describe(step));
  }
  if (work.only_converts_ends()) return summary + steps;
  return line("Incomplete", host_warning(work)) + steps + summary;
}

std::string cycle_lines(const std::string& opening, const CycleReport& report) {
  std::string time =
      fmt::format("{:.3f} ms at {} MHz", report.milliseconds(), report.target.clock_mhz);
  if (report.batch > 1) time += fmt::format(" for a batch of {}", report.batch);
  if (const auto rate = report.per_second()) time += fmt::format(", {:.1f} inferences/s", *rate);
  if (!report.host_work.steps.empty()) time += ", accelerator only";
  const std::string misfit = misfit_text(report);
  const std::string cycles =
      fmt::format("{} in {}", with_commas(report.cycles), counted(report.segments, "segment"));
  return with_host_lines(opening + target_line(report.target) +
                             (misfit.empty() ? "" : line("Too big", misfit)) +
                             line("Cycles", cycles) + line("Time", time),
                         report.host_work);
}

}  // namespace systolix
