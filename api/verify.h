// Compiles a model, or many random graphs, and compares an engine with the reference.
// docs/verification.md says what is checked. A difference is a fault in the report, and not thrown.
#pragma once

#include <optional>
#include <utility>

#include "api/choices.h"
#include "reports/verification/verification.h"

namespace systolix {

struct VerifyOptions {
  TargetChoice target = {};
  EngineChoice engine = {Engine::kRtl};
  // Of random inputs, of the bits that the RTL's memories start with, and of the first random
  // graph.
  uint32_t seed = 0;
  bool check_cycles = false;  // fail unless the estimate is exact
  ShareDone progress = {};
};

struct WaveOptions {
  std::filesystem::path file = {};                         // .fst or .vcd; none if empty
  std::optional<std::pair<int64_t, int64_t>> cycles = {};  // the first and the last
  std::optional<int> layer = {};                           // by the index of one of its operators
};

// Without `inputs`, on random ones.
ModelReport verify_model(const Graph& graph, const std::optional<std::vector<Value>>& inputs = {},
                         const VerifyOptions& options = {}, const WaveOptions& waves = {});

struct RandomOptions {
  int graphs = 0;
  Shard shard = {};
  bool vary_target = false;           // give each graph another memory and, on isa, other hardware
  bool keep_going = false;            // after a failure
  std::filesystem::path folder = {};  // for the shrunk graphs that fail
};

RandomReport verify_random(const RandomOptions& random, const VerifyOptions& options = {});

}  // namespace systolix
