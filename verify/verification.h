// One graph on every level: the reference, the isa engine and, if asked for, the RTL.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "verify/compare.h"

namespace systolix {

struct VerifySettings {
  Engine engine = Engine::kRtl;
  RtlOptions rtl = RtlOptions::from_environment();  // assertions are on, whatever this says
  WaveWindow waves = {};
  bool checks_cycles = false;
  ShareDone progress = {};  // of the run on `engine`
};

// Why a verification fails.
struct Fault {
  enum class Culprit : uint8_t { kCompiler, kRtl, kTiming };

  Culprit culprit = Culprit::kCompiler;
  std::string code;  // "mismatch", "cycles", or an error's
  std::string message;
};

std::string_view name_of(Fault::Culprit culprit);

struct EngineCheck {
  Engine engine = Engine::kIsa;
  Comparison comparison;
  std::optional<Writer> writer;  // of the wrong element
  std::optional<Fault> fault;
};

// Where the RTL's timing first leaves the estimate.
struct CycleDifference {
  std::optional<int> layer;  // none if every compute instruction finishes on time
  std::string description;
};

struct Verification {
  int64_t estimated_cycles = 0;
  int64_t cycles = 0;               // 0 if the RTL did not finish
  std::vector<EngineCheck> checks;  // the chosen engine's first, and the isa engine's last
  std::optional<CycleDifference> difference;  // never with random stalls
  std::optional<Fault> fault;
};

// A run that fails is a fault in the result, even if an engine refuses the program. Inputs that do
// not fit, RTL that does not build, a missing tool and a file that cannot be written are thrown.
Verification verify_program(const Graph& graph, const Program& program,
                            const std::vector<Value>& inputs, const VerifySettings& settings = {});

}  // namespace systolix
