#include "reports/cycles.h"

#include <fmt/core.h>

#include <algorithm>

namespace systolix {
namespace {

// A model does not say which axis is its batch. It is taken to be the first, if every output and
// every input agrees on it, apart from inputs that serve the whole batch.
int64_t batch_of(const Program& program) {
  const auto first_extent = [](const ProgramTensor& tensor) {
    return tensor.shape.empty() ? 1 : tensor.shape[0];
  };
  int32_t batch = 1;
  for (const ProgramTensor& input : program.inputs) {
    if (input.shape.size() < 2 || input.shape[0] == 1) continue;
    if (batch != 1 && input.shape[0] != batch) return 1;
    batch = input.shape[0];
  }
  const bool outputs_agree =
      std::ranges::count(program.outputs, batch, first_extent) == std::ssize(program.outputs);
  return outputs_agree ? batch : 1;
}

}  // namespace

double milliseconds_of(int64_t cycles, const Target& target) {
  return static_cast<double>(cycles) / (1000 * target.clock_mhz);
}

CycleReport::CycleReport(const Program& program, int64_t cycles_of_run)
    : target(program.target),
      fit(fit_of(target)),
      cycles(cycles_of_run),
      batch(batch_of(program)),
      segments(std::ssize(program.segments())),
      host_operators(program.host_operators()),
      host_macs(program.host_macs),
      host_work(host_work_of(program)) {}

std::optional<double> CycleReport::per_second() const {
  if (cycles == 0 || !host_work.only_converts_ends()) return std::nullopt;
  return 1000 * static_cast<double>(batch) / milliseconds();
}

std::string misfit_text(const CycleReport& report) {
  if (!report.fit || report.fit->fits()) return "";
  return fmt::format("this target does not fit its part, the {}: it needs {}", report.target.part,
                     report.fit->shortages());
}

}  // namespace systolix
