#include <fmt/format.h>

#include <algorithm>

#include "cli/inputs.h"
#include "cli/report_text.h"
#include "cli/table.h"

namespace systolix::cli {
namespace {

std::string percent(double share) { return fmt::format("{:.1f}%", 100 * share); }

std::string size_text(int64_t bytes) {
  if (bytes < 10 << 10) return counted(bytes, "byte");
  if (bytes < 1 << 20) return fmt::format("{:.1f} KiB", static_cast<double>(bytes) / (1 << 10));
  return fmt::format("{:.1f} MiB", static_cast<double>(bytes) / (1 << 20));
}

// "QUANTIZE, SOFTMAX x2", in the order of first appearance.
std::string tally(std::vector<std::string> names, std::string_view separator) {
  std::vector<std::string> items;
  while (!names.empty()) {
    const std::string name = names.front();
    const size_t count = std::erase(names, name);
    items.push_back(count == 1 ? name : fmt::format("{} x{}", name, count));
  }
  return fmt::to_string(fmt::join(items, separator));
}

std::string summary(const EstimateReport& report) {
  const auto& [program, timing] = report;
  return cycle_lines({program, timing.cycles}) +
         line("Utilisation", fmt::format("{}, for {}",
                                         percent(utilisation(program.macs(), timing.cycles,
                                                             program.target.hardware)),
                                         counted(program.macs(), "MAC"))) +
         line("Bus traffic", size_text(timing.dram_bytes)) +
         line(
             "Memory",
             fmt::format("{} constants, {} scratch, {} inputs, {} outputs",
                         size_text(std::ssize(program.constants)), size_text(program.scratch_bytes),
                         size_text(program.input_bytes), size_text(program.output_bytes)));
}

std::string layer_table(const EstimateReport& report) {
  Table table({{"Op", true},
               {"Operators"},
               {"Output"},
               {"MACs", true},
               {"Cycles", true},
               {"Util", true},
               {"Array", true},
               {"Vector", true},
               {"Wait wts", true},
               {"Wait data", true},
               {"Other", true},
               {"Mapping"}});
  const auto add = [&](const std::string& index, const std::string& name, const std::string& shape,
                       int64_t macs, const CycleSplit& split, const std::string& mapping) {
    const double share = utilisation(macs, split.total(), report.program.target.hardware);
    table.add_row({index, name, shape, with_commas(macs), with_commas(split.total()),
                   macs > 0 ? percent(share) : "", with_commas(split.array),
                   with_commas(split.vector), with_commas(split.weight_stalls),
                   with_commas(split.activation_stalls), with_commas(split.other), mapping});
  };
  for (size_t i = 0; i < report.program.layers.size(); ++i) {
    const LayerInfo& layer = report.program.layers[i];
    std::vector<std::string> names;
    names.reserve(layer.operators.size());
    for (const ModelOperator& op : layer.operators) names.push_back(op.name);
    add(names.empty() ? "" : std::to_string(layer.operators.front().index),
        names.empty() ? layer.name : tally(names, "+"), to_string(layer.output_shape), layer.macs,
        report.timing.layers[i], layer.mapping);
  }
  add("", "Total", "", report.program.macs(), report.timing.split, "");
  return table.text();
}

}  // namespace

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
  return target_line(program.target) +
         line("Cycles", fmt::format("{} in {}", with_commas(report.cycles),
                                    counted(std::ssize(program.segments()), "segment"))) +
         line("Time",
              fmt::format("{:.3f} ms at {} MHz{}", report.milliseconds(), program.target.clock_mhz,
                          host.empty() ? "" : ", accelerator only")) +
         line("On the host", host_text);
}

std::string to_text(const EstimateReport& report) {
  return layer_table(report) + '\n' + summary(report);
}

std::string to_text(const CompileReport& report) {
  return to_text(AssemblyReport{report.file, report.file_bytes}) + summary(report.estimate);
}

std::string to_text(const RunReport& report) {
  std::string text;
  for (size_t k = 0; k < report.outputs.size(); ++k) {
    const ProgramTensor& output = report.outputs[k];
    text += line(fmt::format("Output {}", k),
                 fmt::format("{}: '{}' {}{}", report.files[k], port_name(output),
                             name_of(output.type), to_string(output.shape)));
  }
  if (!report.dump_folder.empty()) {
    text += line("Dump", report.dump_folder + ": " + counted(report.dumped_tensors, "tensor"));
  }
  return text + line("Engine", report.engine) + (report.cycles ? cycle_lines(*report.cycles) : "");
}

std::string to_text(const AssemblyReport& report) {
  return line("Program", fmt::format("{} ({})", report.file, size_text(report.file_bytes)));
}

std::string to_text(const ExportReport& report) {
  return line("Exported", fmt::format("{} files in {}; start with its README.md",
                                      report.files.size(), report.folder));
}

}  // namespace systolix::cli
