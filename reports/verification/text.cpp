#include <fmt/format.h>

#include <sstream>

#include "reports/lines.h"
#include "reports/table.h"
#include "reports/verification/verification.h"

namespace systolix {
namespace {

std::string lines(std::string_view label, const std::string& text) {
  std::istringstream stream(text);
  std::string result;
  for (std::string each; std::getline(stream, each); label = "") result += line(label, each);
  return result;
}

std::string fault_lines(std::string_view label, const Fault& fault) {
  return lines(label, fmt::format("FAILS [{}]: {}", fault.code, fault.message));
}

std::string verdict(const std::optional<Fault>& fault) {
  if (!fault) return "bit-exact match";
  switch (fault->culprit) {
    case Fault::Culprit::kCompiler:
      return "failure without any RTL, so suspect the compiler";
    case Fault::Culprit::kRtl:
      return "failure; the isa engine is right, so suspect the RTL";
    case Fault::Culprit::kTiming:
      break;
  }
  return "bit-exact, but the cycles are not those of the estimate";
}

std::string estimate_lines(const ModelReport& report) {
  const Verification& verification = report.verification;
  const std::string estimate = with_commas(verification.estimated_cycles);
  if (report.has_stalls) return line("Estimate", estimate + ", without the random stalls");
  if (!verification.difference) return line("Estimate", estimate + ", exact");
  return lines("Estimate", fmt::format("{}, off by {:+}\n{}", estimate,
                                       verification.estimated_cycles - verification.cycles,
                                       verification.difference->description));
}

// A line such as "RELU (1, 4)" for each kind.
std::string by_kind(std::vector<ModelOperator> operators) {
  std::vector<std::string> items;
  while (!operators.empty()) {
    const std::string name = operators.front().name;
    std::vector<int> indices;
    for (const ModelOperator& op : operators) {
      if (op.name == name) indices.push_back(op.index);
    }
    std::erase_if(operators, [&](const ModelOperator& op) { return op.name == name; });
    items.push_back(fmt::format("{} ({})", name, fmt::join(indices, ", ")));
  }
  return fmt::to_string(fmt::join(items, "\n"));
}

}  // namespace

std::string to_text(const ModelReport& report) {
  const Verification& verification = report.verification;
  const bool has_finished = verification.cycles > 0 || !verification.fault;
  std::string text = input_lines(report.input_files);
  text = has_finished ? cycle_lines(text, report.cycles) : text + target_line(report.cycles.target);
  if (has_finished && verification.checks.size() > 1) text += estimate_lines(report);
  for (const EngineCheck& check : verification.checks) {
    const std::string label = fmt::format("On {}", name_of(check.engine));
    text += check.fault ? fault_lines(label, *check.fault)
                        : line(label, fmt::format("equals the reference in every output, and in {}",
                                                  counted(check.comparison.compared, "tensor")));
  }
  text += lines("Fused away", by_kind(verification.checks.back().comparison.unseen));
  text += line("Result", verdict(verification.fault));
  return verification.fault ? text + lines("To repeat", report.command) : text;
}

std::string to_text(const RandomReport& report) {
  std::string text;
  for (const RandomReport::Failure& failure : report.failures) {
    text += line("Seed", fmt::format("{}, shrunk to {}", failure.seed, failure.file)) +
            lines("Graph", failure.graph) + fault_lines("Fault", failure.fault) +
            line("Result", verdict(failure.fault)) + lines("To repeat", failure.command) + '\n';
  }
  text += line("Passed",
               fmt::format("{} on {}: {}, {} compared, {}",
                           counted(std::ssize(report.totals.passed), "graph"),
                           name_of(report.engine), counted(report.totals.operators, "operator"),
                           counted(report.totals.tensors_compared, "tensor"),
                           counted(report.totals.cycles, "cycle")));
  if (const std::vector<uint32_t>& seeds = report.totals.cycle_differences; !seeds.empty()) {
    text += line("Estimate", fmt::format("differs for {} of them, first with seed {}",
                                         with_commas(std::ssize(seeds)), seeds.front()));
  } else if (report.engine != Engine::kIsa && !report.has_stalls && !report.totals.passed.empty()) {
    text += line("Estimate", "exact for each of them");
  }
  return text + line("Failed", counted(std::ssize(report.failures), "graph"));
}

}  // namespace systolix
