#include "verify/verification.h"

#include <fmt/format.h>

#include <array>

#include "core/support/error.h"
#include "core/support/text.h"
#include "sim/rtl/verilate.h"

namespace systolix {
namespace {

std::string describe(const Mismatch& wrong, const std::optional<Writer>& writer) {
  std::string text = fmt::format(
      "the first wrong result is {}, tensor {} '{}'\nelement {} is {}, not {}; {} of {} differ\n",
      wrong.producer
          ? fmt::format("that of operator {} ({})", wrong.producer->index, wrong.producer->name)
          : "an output that no operator computes",
      wrong.tensor, wrong.tensor_name, to_string(wrong.element), wrong.actual, wrong.expected,
      with_commas(wrong.wrong_elements), counted(wrong.elements, "element"));
  if (!writer) return text + "no compute instruction wrote that value: suspect a load or a store";
  text +=
      fmt::format("compute instruction {} of segment {} ", writer->instruction, writer->segment);
  return text + (writer->cycle ? fmt::format("wrote it in cycle {}", *writer->cycle)
                               : "completed the piece that holds it");
}

std::optional<CycleDifference> first_late_instruction(const Program& program, const Timing& timing,
                                                      const Recording& recording) {
  const std::vector<const Segment*> segments = program.segments();
  for (size_t s = 0; s < segments.size(); ++s) {
    const int64_t start = recording.segments[s].start;
    const std::vector<int64_t>& finishes = recording.segments[s].finishes;
    const std::vector<CycleSpan>& spans = timing.segments[s].spans.computes;
    for (size_t i = 0; i < std::min(spans.size(), finishes.size()); ++i) {
      if (finishes[i] == start + spans[i].end) continue;
      const int index = segments[s]->compute_layers[i];
      const LayerInfo& layer = program.layers[index];
      const std::string name = layer.operators.empty()
                                   ? fmt::format("'{}'", layer.name)
                                   : fmt::format("of operator {} ({})", layer.operators[0].index,
                                                 layer.operators[0].name);
      return CycleDifference{
          index, fmt::format("first in the layer {}: compute instruction {} of segment {} "
                             "finishes in cycle {}, not {}",
                             name, i, s, finishes[i], start + spans[i].end)};
    }
  }
  return std::nullopt;
}

std::optional<CycleDifference> first_wrong_counter(const Timing& timing, const Counters& counted) {
  constexpr std::pair<const char*, int64_t Counters::*> kCounters[] = {
      {"cycles", &Counters::cycles},
      {"array cycles", &Counters::array_cycles},
      {"vector cycles", &Counters::vector_cycles},
      {"weight stalls", &Counters::weight_stalls},
      {"activation stalls", &Counters::activation_stalls},
      {"beats read", &Counters::load_beats},
      {"beats written", &Counters::store_beats}};
  Counters estimated;
  for (const SegmentTiming& segment : timing.segments) estimated += segment.counters;
  for (const auto& [name, counter] : kCounters) {
    if (counted.*counter == estimated.*counter) continue;
    return CycleDifference{
        std::nullopt, fmt::format("every layer computes on time, but the RTL counts {} {}, not {}",
                                  counted.*counter, name, estimated.*counter)};
  }
  return std::nullopt;
}

class Verifier {
 public:
  Verifier(const Graph& graph, const Program& program, const std::vector<Value>& inputs,
           VerifySettings settings)
      : program_(program),
        inputs_(inputs),
        settings_(std::move(settings)),
        timing_(estimate(program)),
        expectation_(graph, program, inputs) {
    settings_.rtl.assertions = true;
  }

  Verification run() && {
    result_.estimated_cycles = timing_.cycles;
    // The isa engine shares nothing with the RTL, so it tells the compiler's faults from the RTL's.
    check(Engine::kIsa, Fault::Culprit::kCompiler);
    if (settings_.engine != Engine::kIsa) {
      // Outside check(), since a failure to build says nothing of how the RTL runs.
      load_verilated(program_.target.hardware, settings_.rtl);
      check(settings_.engine, Fault::Culprit::kRtl);
    }
    if (!result_.fault && result_.difference && settings_.checks_cycles) {
      result_.fault = {Fault::Culprit::kTiming, "cycles", result_.difference->description};
    }
    return std::move(result_);
  }

 private:
  void check(Engine engine, Fault::Culprit culprit) {
    EngineCheck& check = *result_.checks.insert(result_.checks.begin(), {engine, {}, {}, {}});
    result_.cycles = 0;
    try {
      Comparer comparer(expectation_);
      const Execution execution =
          Session(program_, engine, {.rtl = settings_.rtl, .waves = settings_.waves})
              .watch(inputs_, comparer,
                     engine == settings_.engine ? settings_.progress : ShareDone());
      result_.cycles = execution.cycles;
      if (engine != Engine::kIsa && settings_.rtl.stall_seed == 0) check_cycles(execution);
      const Verdict verdict = comparer.judge(program_, execution);
      check.comparison = verdict.comparison;
      check.writer = verdict.writer;
      if (const std::optional<Mismatch>& mismatch = check.comparison.mismatch) {
        check.fault = {culprit, "mismatch", describe(*mismatch, check.writer)};
      }
    } catch (const Error& error) {
      if (error.code() == "cannot-write" || error.code() == "missing-tool") throw;
      check.fault = {culprit, error.code(), error.what()};
    }
    if (!result_.fault) result_.fault = check.fault;
  }

  void check_cycles(const Execution& execution) {
    result_.difference = first_late_instruction(program_, timing_, execution.recording);
    if (!result_.difference) result_.difference = first_wrong_counter(timing_, execution.counters);
  }

  const Program& program_;
  const std::vector<Value>& inputs_;
  VerifySettings settings_;
  Timing timing_;
  Expectation expectation_;
  Verification result_;
};

}  // namespace

std::string_view name_of(Fault::Culprit culprit) {
  constexpr std::array<std::string_view, 3> kNames{"compiler", "rtl", "timing"};
  return kNames.at(static_cast<size_t>(culprit));
}

Verification verify_program(const Graph& graph, const Program& program,
                            const std::vector<Value>& inputs, const VerifySettings& settings) {
  if (settings.engine == Engine::kReference) fail("usage", "the reference cannot verify itself");
  return Verifier(graph, program, inputs, settings).run();
}

}  // namespace systolix
