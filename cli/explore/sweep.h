// Compiles and times models on many targets.
#pragma once

#include <string>
#include <vector>

#include "cli/options.h"
#include "core/ir/graph.h"
#include "core/isa/target.h"
#include "synth/part.h"

namespace systolix::cli {

using Settings = std::vector<std::string>;  // each is KEY=VALUE, as for --set

struct Point {
  Settings settings;
  std::string error;  // if not empty, the rest means nothing

  Target target;
  Resources resources;
  std::vector<int64_t> cycles;  // of each model
  std::vector<std::string> host_operators;

  int64_t total_cycles() const;
  double milliseconds() const;  // of the slowest model
};

// Every combination of the values of --vary, or without it a usual range of the keys that --set
// leaves alone. Code: "bad-target".
std::vector<Settings> combinations(const Options& options, const Target& base);

// On all cores. A point that fails holds its error, and the others go on.
std::vector<Point> sweep(const std::vector<Graph>& models, const std::vector<Settings>& targets,
                         const Options& options, Family family);

}  // namespace systolix::cli
