#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "reports/estimate/estimate.h"
#include "reports/lines.h"
#include "reports/table.h"

namespace systolix {
namespace {

// Converters make names far longer than this, and those say little.
constexpr size_t kLongestUsefulName = 24;

std::string first_index(const std::vector<ModelOperator>& operators) {
  return operators.empty() ? "" : std::to_string(operators.front().index);
}

std::string summary(const std::string& opening, const EstimateReport& report) {
  const Program& program = report.program;
  const Work total = report.total();
  return cycle_lines(opening, report.cycles()) +
         line("Utilisation", fmt::format("{}, for {}", percent(report.utilisation(total)),
                                         counted(total.macs, "MAC"))) +
         line("Bus traffic", size_text(report.timing.dram_bytes)) +
         line("Peak memory",
              fmt::format("{} of the scratchpad's {}", size_text(report.profile.peak_on_chip_bytes),
                          size_text(program.target.hardware.scratchpad_bytes))) +
         line("", fmt::format("{} external: {} constants, {} scratch, {} inputs, {} outputs",
                              size_text(report.external_bytes()),
                              size_text(std::ssize(program.constants)),
                              size_text(program.scratch_bytes), size_text(program.input_bytes),
                              size_text(program.output_bytes)));
}

std::string layer_table(const EstimateReport& report) {
  const std::vector<LayerInfo>& layers = report.program.layers;
  const bool shows_names = std::ranges::all_of(
      layers, [](const LayerInfo& layer) { return layer.name.size() <= kLongestUsefulName; });
  Table table({{"Op", true},
               {"Layer"},
               {"Output"},
               {"Mapping"},
               {"MACs", true},
               {"Cycles", true},
               {"Util", true},
               {"Bus bytes", true},
               {"Chip reads", true},
               {"Chip writes", true},
               {"Bound"}});
  const auto add = [&](std::vector<std::string> row, const Work& work) {
    row.insert(row.end(),
               {with_commas(work.macs), with_commas(work.cycles()),
                work.macs > 0 ? percent(report.utilisation(work)) : "",
                with_commas(work.traffic.bus_bytes), with_commas(work.traffic.on_chip_reads),
                with_commas(work.traffic.on_chip_writes), std::string(report.bound(work))});
    table.add_row(std::move(row));
  };
  for (size_t i = 0; i < layers.size(); ++i) {
    const LayerInfo& layer = layers[i];
    const std::string name = shows_names && !layer.operators.empty() ? ' ' + layer.name : "";
    add({first_index(layer.operators), operators_text(layer) + name, to_string(layer.output_shape),
         layer.mapping},
        report.work(i));
  }
  add({"", "Total", "", ""}, report.total());
  return table.text();
}

std::string split_line(const CycleSplit& split) {
  const auto share = [&](int64_t cycles) {
    return percent(static_cast<double>(cycles) /
                   static_cast<double>(std::max<int64_t>(split.total(), 1)));
  };
  return line("Spent on",
              fmt::format("array {}, vector {}, waiting for weights {}, for data {}, other {}",
                          share(split.array), share(split.vector), share(split.weight_stalls),
                          share(split.activation_stalls), share(split.other)));
}

std::string loss_table(const EstimateReport& report) {
  const std::vector<Loss> losses = report.largest_losses();
  if (losses.empty()) return "";
  Table table({{"Cycles lost", true}, {"Of the run", true}, {"Layer"}, {"Mostly because"}});
  for (const auto& [layer, cycles, reason] : losses) {
    table.add_row({with_commas(cycles),
                   percent(static_cast<double>(cycles) / static_cast<double>(report.timing.cycles)),
                   layer_title(report.program.layers[layer]), reason});
  }
  return table.text() + '\n';
}

}  // namespace

std::string operators_text(const LayerInfo& layer) {
  return layer.operators.empty() ? layer.name : tally(layer.operators, "+");
}

std::string layer_title(const LayerInfo& layer) {
  return layer.operators.empty() ? layer.name
                                 : first_index(layer.operators) + ' ' + operators_text(layer);
}

std::string to_text(const EstimateReport& report) {
  return layer_table(report) + '\n' + loss_table(report) + summary("", report) +
         split_line(report.timing.split);
}

std::string to_text(const CompileReport& report) {
  return summary(to_text(report.file), report.estimate);
}

std::string to_csv(const EstimateReport& report) {
  using std::to_string;
  std::vector<Table::Column> columns;
  for (const char* title : {"op",      "operators",     "name",          "output_shape",
                            "mapping", "macs",          "cycles",        "utilisation",
                            "array",   "vector",        "weight_stalls", "activation_stalls",
                            "other",   "bus_bytes",     "on_chip_reads", "on_chip_writes",
                            "bound",   "host_elements", "host_macs",     "converts_an_end"}) {
    columns.push_back({title});
  }
  Table table(columns);
  for (size_t i = 0; i < report.program.layers.size(); ++i) {
    const LayerInfo& layer = report.program.layers[i];
    const Work work = report.work(i);
    const auto& [array, vector, weight_stalls, activation_stalls, other] = work.split;
    const auto& [bus_bytes, reads, writes] = work.traffic;
    table.add_row({first_index(layer.operators),
                   operators_text(layer),
                   layer.name,
                   fmt::to_string(fmt::join(layer.output_shape, "x")),
                   layer.mapping,
                   to_string(work.macs),
                   to_string(work.cycles()),
                   fmt::format("{:.4f}", report.utilisation(work)),
                   to_string(array),
                   to_string(vector),
                   to_string(weight_stalls),
                   to_string(activation_stalls),
                   to_string(other),
                   to_string(bus_bytes),
                   to_string(reads),
                   to_string(writes),
                   std::string(report.bound(work)),
                   "",
                   "",
                   ""});
  }
  // A host step's figures have columns of their own, so that the others sum to the accelerator's.
  for (const HostStepReport& step : host_work_of(report.program).steps) {
    const std::array figures{to_string(step.elements), to_string(step.macs),
                             fmt::to_string(step.converts_an_end)};
    std::vector<std::string> row{first_index(step.operators), tally(step.operators, "+"), "", "",
                                 "host"};
    row.resize(columns.size() - figures.size());
    row.insert(row.end(), figures.begin(), figures.end());
    table.add_row(std::move(row));
  }
  return table.csv();
}

}  // namespace systolix
