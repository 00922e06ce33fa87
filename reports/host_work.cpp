#include "reports/host_work.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/support/text.h"
#include "reports/lines.h"

namespace systolix {
namespace {

bool is_conversion(const Operator& op) {
  return op.kind == OpKind::kQuantize || op.kind == OpKind::kDequantize || op.kind == OpKind::kCast;
}

// The result alone would make light of a reduction, and a constant too much of a gather.
int64_t elements_of(const Graph& graph, const Operator& op) {
  int64_t most = 0;
  for (const std::vector<TensorId>* ids : {&op.inputs, &op.outputs}) {
    for (const TensorId id : *ids) {
      if (!graph.tensors[id].is_constant()) most = std::max(most, graph.tensors[id].elements());
    }
  }
  return most;
}

HostStepReport report_on(const Graph& graph, int64_t segments_before, int64_t segments) {
  HostStepReport step{segments_before};
  for (const Operator& op : graph.operators) {
    step.operators.push_back({op.origin, std::string(name_of(op.kind))});
    step.elements += elements_of(graph, op);
    step.macs += mac_count(graph, op);
  }
  const bool is_at_an_end = segments_before == 0 || segments_before == segments;
  step.converts_an_end = is_at_an_end && std::ranges::all_of(graph.operators, is_conversion);
  return step;
}

int64_t sum_of(const std::vector<HostStepReport>& steps, int64_t HostStepReport::*figure) {
  int64_t sum = 0;
  for (const HostStepReport& step : steps) sum += step.*figure;
  return sum;
}

std::string weight_text(const HostStepReport& step) {
  return fmt::format("{} ({}, {})", tally(step.operators, ", "), counted(step.elements, "element"),
                     counted(step.macs, "MAC"));
}

}  // namespace

int64_t HostWork::elements() const { return sum_of(steps, &HostStepReport::elements); }

int64_t HostWork::macs() const { return sum_of(steps, &HostStepReport::macs); }

bool HostWork::only_converts_ends() const {
  return std::ranges::all_of(steps, &HostStepReport::converts_an_end);
}

HostWork host_work_of(const Program& program) {
  const int64_t segments = std::ssize(program.segments());
  HostWork work;
  int64_t segments_before = 0;
  for (const Step& step : program.steps) {
    if (const auto* host = std::get_if<HostStep>(&step)) {
      work.steps.push_back(report_on(host->graph, segments_before, segments));
    } else {
      ++segments_before;
    }
  }
  return work;
}

std::string describe(const HostStepReport& step) {
  return fmt::format("{}{}: {}",
                     step.segments_before == 0
                         ? "at the start"
                         : fmt::format("after segment {}", step.segments_before),
                     step.model.empty() ? "" : " of " + step.model, weight_text(step));
}

std::string host_warning(const HostWork& work) {
  if (work.only_converts_ends()) return "";
  HostStepReport all;
  for (const HostStepReport& step : work.steps) {
    if (step.converts_an_end) continue;
    all.operators.insert(all.operators.end(), step.operators.begin(), step.operators.end());
    all.elements += step.elements;
    all.macs += step.macs;
  }
  return "no time given includes the host's work on " + weight_text(all);
}

}  // namespace systolix
