#include <algorithm>
#include <tuple>

#include "cli/commands.h"
#include "cli/explore/exploration.h"
#include "cli/load.h"
#include "cli/outputs.h"
#include "cli/reports.h"
#include "core/isa/target_file.h"
#include "core/support/error.h"
#include "core/support/file.h"

namespace systolix::cli {
namespace {

// The rest is for the model's error, and for the interconnect around the core.
constexpr double kUsableLutShare = 0.85;

double share(auto used, auto capacity) {
  return static_cast<double>(used) / static_cast<double>(capacity);
}

double total_time(const Point& point) {
  return static_cast<double>(point.total_cycles()) / point.target.clock_mhz;
}

// The points that worked.
std::vector<size_t> cheapest_first(const Exploration& exploration) {
  std::vector<size_t> order;
  for (size_t i = 0; i < exploration.points.size(); ++i) {
    if (exploration.points[i].error.empty()) order.push_back(i);
  }
  std::ranges::stable_sort(order, {}, [&](size_t i) {
    const Point& point = exploration.points[i];
    return std::tuple(exploration.cost(point), point.total_cycles(), point.resources.luts);
  });
  return order;
}

std::vector<size_t> pareto_front(const Exploration& exploration) {
  std::vector<size_t> front;
  for (const size_t i : cheapest_first(exploration)) {
    if (front.empty() ||
        exploration.points[i].total_cycles() < exploration.points[front.back()].total_cycles()) {
      front.push_back(i);
    }
  }
  return front;
}

// With a latency to meet, the cheapest that meets it; otherwise the fastest that fits.
size_t choose(const Exploration& exploration, const Options& options) {
  const std::vector<Point>& points = exploration.points;
  std::vector<size_t> fitting = cheapest_first(exploration);
  std::erase_if(fitting, [&](size_t i) {
    const Resources& used = points[i].resources;
    return !options.fit.empty() && (!used.fits_in(exploration.capacity) ||
                                    share(used.luts, exploration.capacity.luts) > kUsableLutShare);
  });
  if (fitting.empty()) {
    const Resources& least = points[exploration.front.front()].resources;
    fail("no-target",
         "no target of the sweep fits {}; the smallest takes {} LUTs, {} DSPs and {} block RAMs",
         exploration.part, least.luts, least.dsps, least.block_rams);
  }
  if (options.max_latency == 0) {
    return std::ranges::min(fitting, {}, [&](size_t i) { return total_time(points[i]); });
  }
  const auto latency = [&](size_t i) { return points[i].milliseconds(); };
  for (const size_t i : fitting) {
    if (latency(i) <= options.max_latency) return i;
  }
  fail("no-target", "no target of the sweep{} meets {} ms; the fastest takes {:.3f} ms",
       options.fit.empty() ? "" : " that fits " + exploration.part, options.max_latency,
       latency(std::ranges::min(fitting, {}, latency)));
}

}  // namespace

double Exploration::cost(const Point& point) const {
  const Resources& used = point.resources;
  return std::max({share(used.luts, capacity.luts), share(used.flip_flops, capacity.flip_flops),
                   share(used.dsps, capacity.dsps), share(used.block_rams, capacity.block_rams)});
}

bool Exploration::is_on_front(size_t index) const { return std::ranges::count(front, index) > 0; }

Outcome explore_command(const Options& given) {
  Options options = given;
  const bool chooses = !options.fit.empty() || options.max_latency > 0;
  if (!chooses && !options.output.empty()) fail("usage", "-o needs --fit or --max-latency");
  if (chooses && options.output.empty()) {
    options.output = "best-target.yaml";
    check_outputs(options);
  }
  if (!options.fit.empty()) options.overrides.push_back("part=" + options.fit);

  const Target base = target_of(options);
  const Part part = find_part(base.part);
  if (!part.capacity) {
    fail("unknown-part",
         "the size of {} is not known, so costs have no measure; name a like part with --fit",
         base.part);
  }
  const std::vector<Settings> targets = combinations(options, base);
  std::vector<Graph> models;
  for (const std::string& file : given.models) {
    options.file = file;
    models.push_back(load_graph(options));
  }

  Exploration exploration{
      given.models, base.part, *part.capacity, sweep(models, targets, options, part.family), {},
      {},           {}};
  exploration.front = pareto_front(exploration);
  if (exploration.front.empty()) {
    fail("no-target", "every target of the sweep failed, the first with: {}",
         exploration.points.front().error);
  }
  if (chooses) {
    exploration.best = choose(exploration, options);
    exploration.best_file = options.output;
    write_file(options.output, to_yaml(exploration.points[*exploration.best].target));
  }
  if (!options.report.empty()) write_file(options.report, to_html(exploration));
  return {options.csv ? to_csv(exploration) : render(exploration, options)};
}

}  // namespace systolix::cli
