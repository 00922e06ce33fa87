// The result of a sweep over targets: their cycles and costs, the Pareto front and the choice.
#pragma once

#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "core/isa/target.h"
#include "reports/host_work.h"
#include "synth/fit.h"

namespace systolix {

struct ExploredTarget {
  std::vector<std::string> settings;  // KEY=VALUE, for each key that is varied
  std::string error = {};             // if not empty, the rest means nothing

  Target target = {};
  Fit fit = {};
  std::vector<int64_t> cycles = {};  // of each model
  std::vector<std::string> host_operators = {};
  HostWork host_work = {};  // of all models

  double cost() const { return fit.largest_share(); }

  // Orders targets by what they leave to the host. One that leaves more is not faster for having
  // fewer cycles.
  std::tuple<bool, int64_t, int64_t> host_load() const {
    return {!host_work.only_converts_ends(), host_work.macs(), host_work.elements()};
  }

  // Of all models, one after another.
  int64_t total_cycles() const;
  double milliseconds() const;

  double slowest_milliseconds() const;  // of any one model
};

// Why no target was chosen.
struct Shortfall {
  size_t nearest = 0;
  std::string message;  // with how far that one misses
};

struct Exploration {
  std::vector<std::string> models;
  Target base;
  std::vector<ExploredTarget> points = {};

  // These are indices of points.
  std::vector<size_t> front = {};           // cheapest first
  std::optional<size_t> base_point = {};    // the one that is the base itself
  std::optional<size_t> best = {};          // if there is a goal, and a point meets it
  std::optional<Shortfall> shortfall = {};  // if there is a goal, and none does

  std::string best_file = {};  // where the caller has saved the best target
};

std::string to_text(const Exploration& exploration);
std::string to_csv(const Exploration& exploration);
std::string to_json(const Exploration& exploration);
std::string to_html(const Exploration& exploration);

}  // namespace systolix
