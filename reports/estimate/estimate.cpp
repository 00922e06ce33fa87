#include "reports/estimate/estimate.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/support/arithmetic.h"

namespace systolix {
namespace {

constexpr size_t kLossesShown = 5;

using Cause = std::pair<int64_t, std::string>;

template <typename Causes>
auto largest(const Causes& causes) {
  return std::ranges::max(causes, {}, [](const auto& cause) { return cause.first; }).second;
}

std::string why_underfilled(const LayerInfo& layer, double fill, const Hardware& hardware) {
  if (layer.macs == 0) return "it uses the array, but is no convolution or matrix product";
  const std::string start = fmt::format("its steps fill {:.0f}% of the array", 100 * fill);
  if (layer.mapping.find("depthwise") != std::string::npos) {
    return start + ": depthwise has one row for each tap, and reads every pixel";
  }
  const int64_t channels = layer.output_shape.empty() ? 1 : layer.output_shape.back();
  const double column_fill =
      static_cast<double>(channels) / static_cast<double>(round_up(channels, hardware.columns));
  if (column_fill * column_fill <= fill) {
    return fmt::format("{}, with {} output channels for {} columns", start, channels,
                       hardware.columns);
  }
  return fmt::format("{}, with sums that divide badly into {} rows", start, hardware.rows);
}

std::string why_on_lanes(const LayerInfo& layer) {
  if (layer.mapping.find("computed weights") != std::string::npos) {
    return "the vector lanes load its computed weights, and copy operands, while the array is idle";
  }
  return "it runs on the vector lanes, while the array is idle";
}

// The bus is the limit if it is nearly always busy during the layer.
bool saturates_bus(const Work& work, const Target& target) {
  return 4 * work.traffic.bus_bytes >= 3 * work.cycles() * bus_rate(target);
}

Loss loss_of(const EstimateReport& report, size_t layer) {
  const Target& target = report.program.target;
  const Work work = report.work(layer);
  const CycleSplit& split = work.split;
  const int64_t ideal = work.macs / (int64_t{target.hardware.rows} * target.hardware.columns);
  const double fill =
      static_cast<double>(ideal) / static_cast<double>(std::max<int64_t>(split.array, 1));
  const bool saturates = saturates_bus(work, target);
  const std::array<Cause, 5> causes{{
      {split.array - ideal, why_underfilled(report.program.layers[layer], fill, target.hardware)},
      {split.vector, why_on_lanes(report.program.layers[layer])},
      {split.weight_stalls, saturates ? "it waits for weights, with the memory's bandwidth used up"
                                      : "it waits for weights, each of which serves few pixels"},
      {split.activation_stalls,
       saturates ? "it waits for tensors in external memory, with the bandwidth used up"
                 : "it waits for a transfer or for the results before it"},
      {split.other, "it waits for instructions, or for the run to start or end"},
  }};
  return {layer, work.cycles() - ideal, largest(causes)};
}

}  // namespace

EstimateReport::EstimateReport(const Program& compiled)
    : program(compiled), timing(estimate(compiled)), profile(systolix::profile(compiled, timing)) {}

double EstimateReport::utilisation(const Work& work) const {
  if (work.cycles() == 0) return 0;
  const Hardware& hardware = program.target.hardware;
  return static_cast<double>(work.macs) / static_cast<double>(work.cycles()) /
         (hardware.rows * hardware.columns);
}

std::string_view EstimateReport::bound(const Work& work) {
  const CycleSplit& split = work.split;
  return largest(std::array<std::pair<int64_t, std::string_view>, 5>{{
      {split.array, "array"},
      {split.vector, "vector"},
      {split.weight_stalls, "weights"},
      {split.activation_stalls, "data"},
      {split.other, "overhead"},
  }});
}

std::vector<Loss> EstimateReport::largest_losses() const {
  std::vector<Loss> losses;
  for (size_t layer = 0; layer < program.layers.size(); ++layer) {
    if (Loss loss = loss_of(*this, layer); loss.cycles > 0) losses.push_back(std::move(loss));
  }
  std::ranges::stable_sort(losses, std::greater(), &Loss::cycles);
  losses.resize(std::min(losses.size(), kLossesShown));
  return losses;
}

int64_t EstimateReport::external_bytes() const {
  return std::ssize(program.constants) + program.scratch_bytes + program.input_bytes +
         program.output_bytes;
}

}  // namespace systolix
