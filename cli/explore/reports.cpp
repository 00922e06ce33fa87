#include <fmt/format.h>

#include <algorithm>

#include "cli/explore/exploration.h"
#include "cli/page/page.h"
#include "cli/report_json.h"
#include "cli/report_text.h"
#include "cli/table.h"

namespace systolix::cli {
namespace {

// A column for each varied key, and a row's cells in them.
std::vector<Table::Column> key_columns(const Exploration& exploration) {
  std::vector<Table::Column> columns;
  for (const std::string& setting : exploration.points.front().settings) {
    columns.push_back({setting.substr(0, setting.find('=')), true});
  }
  return columns;
}

std::vector<std::string> value_cells(const Point& point) {
  std::vector<std::string> cells;
  for (const std::string& setting : point.settings)
    cells.push_back(setting.substr(setting.find('=') + 1));
  return cells;
}

std::string settings_text(const Point& point) {
  return fmt::to_string(fmt::join(point.settings, " "));
}

const std::vector<std::string>& host_operators(const Exploration& exploration) {
  return exploration.points[exploration.front.front()].host_operators;
}

std::string front_table(const Exploration& exploration) {
  std::vector<Table::Column> columns = key_columns(exploration);
  for (const char* title : {"Cycles", "ms", "LUTs", "DSPs", "Block RAMs", "Cost"})
    columns.push_back({title, true});
  columns.push_back({""});
  Table table(columns);
  for (const size_t i : exploration.front) {
    const Point& point = exploration.points[i];
    std::vector<std::string> row = value_cells(point);
    row.insert(row.end(),
               {with_commas(point.total_cycles()), fmt::format("{:.3f}", point.milliseconds()),
                with_commas(point.resources.luts), with_commas(point.resources.dsps),
                fmt::to_string(point.resources.block_rams),
                fmt::format("{:.0f}%", 100 * exploration.cost(point)),
                exploration.best == i ? "<- best" : ""});
    table.add_row(row);
  }
  return table.text();
}

Json point_json(const Exploration& exploration, size_t index) {
  const Point& point = exploration.points[index];
  if (!point.error.empty()) return {{"settings", point.settings}, {"error", point.error}};
  return {{"settings", point.settings},
          {"error", nullptr},
          {"cycles", point.total_cycles()},
          {"model_cycles", point.cycles},
          {"milliseconds", point.milliseconds()},
          {"luts", point.resources.luts},
          {"flip_flops", point.resources.flip_flops},
          {"dsps", point.resources.dsps},
          {"block_rams", point.resources.block_rams},
          {"cost", exploration.cost(point)},
          {"pareto", exploration.is_on_front(index)},
          {"best", exploration.best == index}};
}

Json exploration_json(const Exploration& exploration) {
  Json points = Json::array();
  for (size_t i = 0; i < exploration.points.size(); ++i)
    points.push_back(point_json(exploration, i));
  return {{"models", exploration.models},
          {"part", exploration.part},
          {"host_operators", host_operators(exploration)},
          {"best", exploration.best ? point_json(exploration, *exploration.best) : Json()},
          {"file", exploration.best ? Json(exploration.best_file) : Json()},
          {"points", std::move(points)}};
}

}  // namespace

std::string to_text(const Exploration& exploration) {
  const std::vector<Point>& points = exploration.points;
  const auto failed = [](const Point& point) { return !point.error.empty(); };
  const std::vector<std::string>& host = host_operators(exploration);
  std::string text = front_table(exploration) + '\n';
  text += line("Pareto front", fmt::format("{} of {}", exploration.front.size(),
                                           counted(std::ssize(points), "target")));
  text += line("Cost", "the largest share of any resource of " + exploration.part +
                           ", by the resource model");
  if (exploration.models.size() > 1)
    text += line("Models", "cycles are their sum, and ms the slowest one's");
  text += line("On the host",
               host.empty() ? "nothing" : tally(host, ", ") + "; times are accelerator only");
  if (const auto first = std::ranges::find_if(points, failed); first != points.end()) {
    text += line("Failed", fmt::format("{}; --csv lists them. The first is {}:",
                                       counted(std::ranges::count_if(points, failed), "target"),
                                       settings_text(*first))) +
            line("", first->error);
  }
  if (exploration.best) {
    const Point& best = points[*exploration.best];
    text +=
        line("Best", fmt::format("{}: {}, {:.3f} ms at {} MHz", exploration.best_file,
                                 settings_text(best), best.milliseconds(), best.target.clock_mhz));
  }
  return text;
}

std::string to_csv(const Exploration& exploration) {
  constexpr const char* kFigures[] = {"cycles",     "milliseconds", "luts",   "flip_flops", "dsps",
                                      "block_rams", "cost",         "pareto", "best"};
  std::vector<Table::Column> columns = key_columns(exploration);
  for (const char* title : kFigures) columns.push_back({title});
  const size_t models_shown = exploration.models.size() > 1 ? exploration.models.size() : 0;
  for (size_t m = 0; m < models_shown; ++m)
    columns.push_back({"cycles of " + exploration.models[m]});
  columns.push_back({"error"});
  Table table(columns);
  for (size_t i = 0; i < exploration.points.size(); ++i) {
    const Point& point = exploration.points[i];
    std::vector<std::string> row = value_cells(point);
    if (point.error.empty()) {
      const Json json = point_json(exploration, i);
      for (const char* key : kFigures) row.push_back(json[key].dump());
      for (size_t m = 0; m < models_shown; ++m) row.push_back(std::to_string(point.cycles[m]));
    }
    row.resize(columns.size());
    row.back() = point.error;
    table.add_row(row);
  }
  return table.csv();
}

std::string to_json(const Exploration& exploration) { return dump(exploration_json(exploration)); }

std::string to_html(const Exploration& exploration) {
  Json json = exploration_json(exploration);
  json["title"] = fmt::format("Targets for {}", fmt::join(exploration.models, ", "));
  return make_page("explore.js", dump_compact(json));
}

}  // namespace systolix::cli
