// Compiles and times models on many targets, and chooses one. docs/exploring.md has the rules.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "api/choices.h"
#include "reports/exploration.h"

namespace systolix {

struct NamedModel {
  std::string name;
  Graph graph;
};

// A key of the target, and the values that it takes. The key "array" takes values such as "16x32".
struct Variation {
  std::string key;
  std::vector<std::string> values;
};

struct ExploreOptions {
  TargetChoice base = {};            // by default, the preset for the part of `fit`
  std::vector<Variation> vary = {};  // by default, a usual range of what the base's settings leave

  // The goal, if there is one: to fit this FPGA, and to run each model in so many milliseconds.
  // A target on which the host does more than convert the ends meets no latency.
  std::string fit = {};
  std::optional<double> max_latency = {};

  ShareDone progress = {};

  bool has_goal() const { return !fit.empty() || max_latency.has_value(); }
};

// On all cores. A target that fails holds its error, and a goal that no target meets leaves a
// shortfall; neither is thrown.
Exploration explore(std::span<const NamedModel> models, const ExploreOptions& options = {});

// The target file of the best point. Without one, it throws the shortfall with the code
// "no-target".
std::string best_target_yaml(const Exploration& exploration);

}  // namespace systolix
