#include "api/explore.h"

#include <algorithm>
#include <cstdlib>
#include <tuple>

#include "api/compile.h"
#include "api/sweep.h"
#include "core/isa/target_file.h"
#include "core/support/error.h"
#include "core/support/parallel.h"

namespace systolix {
namespace {

using Points = std::vector<ExploredTarget>;

Part measurable_part(const std::string& name) {
  Part part = find_part(name);
  if (!part.capacity) {
    fail("unknown-part",
         "the size of {} is not known, so costs have no measure; name a like part with "
         "ExploreOptions::fit",
         name);
  }
  return part;
}

// The preset for the part or, if it has none, for the nearest in size of its family. That has the
// clock and the memory that boards with such a part have.
std::string preset_for(const Part& part) {
  return std::ranges::min(preset_names(), {}, [&](const std::string& preset) {
    const Part other = measurable_part(load_target(preset).part);
    return std::pair(other.family != part.family,
                     std::abs(other.capacity->luts - part.capacity->luts));
  });
}

TargetChoice base_of(const ExploreOptions& options) {
  TargetChoice base = options.base;
  if (options.fit.empty()) return base;
  if (base.name.empty()) base.name = preset_for(measurable_part(options.fit));
  if (base.load().part != options.fit) base.settings.push_back("part=" + options.fit);
  return base;
}

void evaluate(std::span<const NamedModel> models, ExploredTarget& point) {
  point.fit = fit_of(point.target).value();
  for (const NamedModel& model : models) {
    const Program program = compile(model.graph, point.target);
    point.cycles.push_back(estimate(program).cycles);
    std::ranges::move(program.host_operators(), std::back_inserter(point.host_operators));
    for (HostStepReport& step : host_work_of(program).steps) {
      step.model = model.name;
      point.host_work.steps.push_back(std::move(step));
    }
  }
}

void evaluate_all(std::span<const NamedModel> models, Points& points, const ShareDone& listener) {
  ProgressCounter progress(listener, points.size());
  for_each_in_parallel(points.size(), [&](size_t i) {
    try {
      if (points[i].error.empty()) evaluate(models, points[i]);
    } catch (const std::exception& error) {
      points[i].error = error.what();
    }
    progress.finish_one();
  });
}

// The points that worked.
std::vector<size_t> cheapest_first(const Points& points) {
  std::vector<size_t> order;
  for (size_t i = 0; i < points.size(); ++i) {
    if (points[i].error.empty()) order.push_back(i);
  }
  std::ranges::stable_sort(order, {}, [&](size_t i) {
    return std::tuple(points[i].cost(), points[i].host_load(), points[i].total_cycles(),
                      points[i].fit.needed.luts);
  });
  return order;
}

std::vector<size_t> pareto_front(const Points& points) {
  std::vector<size_t> front;
  for (const size_t i : cheapest_first(points)) {
    const bool is_beaten = std::ranges::any_of(front, [&](size_t cheaper) {
      return points[cheaper].total_cycles() <= points[i].total_cycles() &&
             points[cheaper].host_load() <= points[i].host_load();
    });
    if (!is_beaten) front.push_back(i);
  }
  return front;
}

// The host's time is not known, so a target that leaves it real work meets no latency.
void choose_by_latency(Exploration& exploration, const std::vector<size_t>& candidates,
                       const ExploreOptions& options) {
  const Points& points = exploration.points;
  const double goal = options.max_latency.value();
  const auto latency = [&](size_t i) { return points[i].slowest_milliseconds(); };
  const auto is_whole = [&](size_t i) { return points[i].host_work.only_converts_ends(); };
  const auto best =
      std::ranges::find_if(candidates, [&](size_t i) { return is_whole(i) && latency(i) <= goal; });
  if (best != candidates.end()) {
    exploration.best = *best;
    return;
  }
  const size_t nearest = std::ranges::min(
      candidates, {}, [&](size_t i) { return std::pair(points[i].host_load(), latency(i)); });
  std::string message = "no target of the sweep";
  if (!options.fit.empty()) message += " that fits " + options.fit;
  if (is_whole(nearest)) {
    const bool all_are_whole = std::ranges::all_of(candidates, is_whole);
    message += fmt::format(" meets {} ms; the fastest{} takes {:.3f} ms, {:.1f}% more", goal,
                           all_are_whole ? "" : " on which the host only converts the ends",
                           latency(nearest), 100 * (latency(nearest) / goal - 1));
  } else {
    message +=
        fmt::format(" is known to meet {} ms, since {}; the accelerator alone takes {:.3f} ms",
                    goal, host_warning(points[nearest].host_work), latency(nearest));
  }
  exploration.shortfall = {nearest, message};
}

// With a latency to meet, the best is the cheapest that meets it; otherwise the fastest that fits.
void choose(Exploration& exploration, const ExploreOptions& options) {
  const Points& points = exploration.points;
  std::vector<size_t> candidates = cheapest_first(points);
  if (!options.fit.empty()) {
    const auto share = [&](size_t i) { return points[i].fit.in_a_system().largest_share(); };
    const size_t smallest = std::ranges::min(candidates, {}, share);
    std::erase_if(candidates, [&](size_t i) { return share(i) > 1; });
    if (candidates.empty()) {
      exploration.shortfall = {
          smallest, fmt::format("no target of the sweep fits {}; the smallest takes {}",
                                options.fit, points[smallest].fit.in_a_system().shortages())};
      return;
    }
  }
  if (options.max_latency) return choose_by_latency(exploration, candidates, options);
  exploration.best = std::ranges::min(candidates, {}, [&](size_t i) {
    return std::pair(points[i].host_load(), points[i].milliseconds());
  });
}

}  // namespace

Exploration explore(std::span<const NamedModel> models, const ExploreOptions& options) {
  if (models.empty()) fail("usage", "there is no model to explore targets for");
  if (options.max_latency && !(*options.max_latency > 0)) {
    fail("usage", "ExploreOptions::max_latency must be positive");
  }
  const TargetChoice base = base_of(options);
  Exploration exploration{.models = {}, .base = base.load()};
  measurable_part(exploration.base.part);
  for (const NamedModel& model : models) exploration.models.push_back(model.name);

  Points& points = exploration.points;
  points = sweep_around(base, options);
  // A plain list of values is an experiment, and gets exactly its own points.
  if (options.vary.empty() || !options.fit.empty()) {
    exploration.base_point = find_or_add(exploration.base, points);
  }
  evaluate_all(models, points, options.progress);

  exploration.front = pareto_front(points);
  if (exploration.front.empty()) {
    fail("no-target", "every target of the sweep failed, the first with: {}", points.front().error);
  }
  if (options.has_goal()) choose(exploration, options);
  return exploration;
}

std::string best_target_yaml(const Exploration& exploration) {
  if (exploration.best) return to_yaml(exploration.points[*exploration.best].target);
  if (exploration.shortfall) fail("no-target", "{}", exploration.shortfall->message);
  fail("usage", "a target is chosen only with ExploreOptions::fit or ExploreOptions::max_latency");
}

}  // namespace systolix
