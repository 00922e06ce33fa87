#include "reports/exploration.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "reports/json.h"
#include "reports/lines.h"
#include "reports/page/page.h"
#include "reports/table.h"

namespace systolix {
namespace {

// A column for each varied key, and a row's cells in them.
std::vector<Table::Column> key_columns(const Exploration& exploration) {
  std::vector<Table::Column> columns;
  for (const std::string& setting : exploration.points.front().settings) {
    columns.push_back({setting.substr(0, setting.find('=')), true});
  }
  return columns;
}

std::vector<std::string> value_cells(const ExploredTarget& point) {
  std::vector<std::string> cells;
  for (const std::string& setting : point.settings)
    cells.push_back(setting.substr(setting.find('=') + 1));
  return cells;
}

std::string settings_text(const ExploredTarget& point) {
  return fmt::to_string(fmt::join(point.settings, " "));
}

// Whose host steps the summary gives: the goal's point, or else the front's with most on the host.
const ExploredTarget& featured_point(const Exploration& exploration) {
  const std::vector<ExploredTarget>& points = exploration.points;
  if (exploration.best) return points[*exploration.best];
  if (exploration.shortfall) return points[exploration.shortfall->nearest];
  return points[std::ranges::max(exploration.front, {},
                                 [&](size_t i) { return points[i].host_load(); })];
}

// A sentence for a sweep whose targets do not all leave the same to the host; otherwise empty.
std::string host_difference(const Exploration& exploration) {
  const ExploredTarget& featured = featured_point(exploration);
  const bool differs = std::ranges::any_of(exploration.points, [&](const ExploredTarget& point) {
    return point.error.empty() && point.host_load() != featured.host_load();
  });
  if (!differs) return "";
  return "the host's work depends on the target; its steps are those for " +
         settings_text(featured);
}

bool is_nearest(const Exploration& exploration, size_t index) {
  return exploration.shortfall && exploration.shortfall->nearest == index;
}

// The Pareto front, and the points that are singled out though others beat them. Cheapest first.
std::vector<size_t> points_shown(const Exploration& exploration) {
  std::vector<size_t> shown = exploration.front;
  const auto add = [&](std::optional<size_t> index) {
    if (index && exploration.points[*index].error.empty() &&
        std::ranges::count(shown, *index) == 0) {
      shown.push_back(*index);
    }
  };
  add(exploration.best);
  add(exploration.base_point);
  if (exploration.shortfall) add(exploration.shortfall->nearest);
  std::ranges::stable_sort(shown, {}, [&](size_t i) { return exploration.points[i].cost(); });
  return shown;
}

std::string marks_of(const Exploration& exploration, size_t index) {
  std::vector<std::string_view> marks;
  if (exploration.best == index) marks.emplace_back("best");
  if (is_nearest(exploration, index)) marks.emplace_back("nearest");
  if (exploration.base_point == index) marks.emplace_back("base");
  return marks.empty() ? "" : fmt::format("<- {}", fmt::join(marks, ", "));
}

std::string point_table(const Exploration& exploration) {
  const bool has_several_models = exploration.models.size() > 1;
  const std::vector<size_t> shown = points_shown(exploration);
  const bool has_host_work = std::ranges::any_of(
      shown, [&](size_t i) { return !exploration.points[i].host_work.only_converts_ends(); });
  std::vector<Table::Column> columns = key_columns(exploration);
  columns.insert(columns.end(), {{"Cycles", true}, {"ms", true}});
  if (has_several_models) columns.push_back({"Slowest ms", true});
  if (has_host_work) columns.insert(columns.end(), {{"Host elements", true}, {"Host MACs", true}});
  for (const char* title : {"LUTs", "DSPs", "Block RAMs", "Cost"}) columns.push_back({title, true});
  columns.push_back({""});
  Table table(columns);
  for (const size_t i : shown) {
    const ExploredTarget& point = exploration.points[i];
    const Resources& needed = point.fit.needed;
    std::vector<std::string> row = value_cells(point);
    row.insert(row.end(),
               {with_commas(point.total_cycles()), fmt::format("{:.3f}", point.milliseconds())});
    if (has_several_models) row.push_back(fmt::format("{:.3f}", point.slowest_milliseconds()));
    if (has_host_work) {
      row.insert(row.end(),
                 {with_commas(point.host_work.elements()), with_commas(point.host_work.macs())});
    }
    row.insert(row.end(), {with_commas(needed.luts), with_commas(needed.dsps),
                           fmt::to_string(needed.block_rams),
                           fmt::format("{:.0f}%", 100 * point.cost()), marks_of(exploration, i)});
    table.add_row(row);
  }
  return table.text();
}

Json point_json(const Exploration& exploration, size_t index) {
  const ExploredTarget& point = exploration.points[index];
  if (!point.error.empty()) return {{"settings", point.settings}, {"error", point.error}};
  const auto milliseconds = [&](int64_t cycles) { return milliseconds_of(cycles, point.target); };
  const Resources& needed = point.fit.needed;
  Json json{{"settings", point.settings},
            {"error", nullptr},
            {"cycles", point.total_cycles()},
            {"model_cycles", point.cycles},
            {"milliseconds", point.milliseconds()},
            {"model_milliseconds", array_of(point.cycles, milliseconds)},
            {"luts", needed.luts},
            {"flip_flops", needed.flip_flops},
            {"dsps", needed.dsps},
            {"block_rams", needed.block_rams},
            {"cost", point.cost()},
            {"pareto", std::ranges::count(exploration.front, index) > 0},
            {"base", exploration.base_point == index},
            {"best", exploration.best == index},
            {"nearest", is_nearest(exploration, index)},
            {"host_operators", point.host_operators}};
  json.update(host_work_json(point.host_work));
  return json;
}

Json exploration_json(const Exploration& exploration) {
  Json points = Json::array();
  for (size_t i = 0; i < exploration.points.size(); ++i)
    points.push_back(point_json(exploration, i));
  const ExploredTarget& featured = featured_point(exploration);
  Json json{
      {"models", exploration.models},
      {"part", exploration.base.part},
      {"target", target_json(exploration.base)},
      {"host_operators", featured.host_operators},
      {"best", or_null(exploration.best, [&](size_t i) { return point_json(exploration, i); })},
      {"shortfall", or_null(exploration.shortfall, [](const Shortfall& s) { return s.message; })},
      {"file", exploration.best_file.empty() ? Json() : Json(exploration.best_file)}};
  json.update(host_work_json(featured.host_work));
  json["points"] = std::move(points);
  return json;
}

std::string steps_cell(const HostWork& work) {
  std::vector<std::string> steps;
  steps.reserve(work.steps.size());
  for (const HostStepReport& step : work.steps) steps.push_back(describe(step));
  return fmt::to_string(fmt::join(steps, "; "));
}

}  // namespace

int64_t ExploredTarget::total_cycles() const { return std::reduce(cycles.begin(), cycles.end()); }

double ExploredTarget::milliseconds() const { return milliseconds_of(total_cycles(), target); }

double ExploredTarget::slowest_milliseconds() const {
  return milliseconds_of(std::ranges::max(cycles), target);
}

std::string to_text(const Exploration& exploration) {
  const std::vector<ExploredTarget>& points = exploration.points;
  const auto failed = [](const ExploredTarget& point) { return !point.error.empty(); };
  const HostWork& host_work = featured_point(exploration).host_work;
  std::string text = line(
      "Base", fmt::format("{}, at {} MHz", describe(exploration.base), exploration.base.clock_mhz));
  text += line("Pareto front", fmt::format("{} of {}", exploration.front.size(),
                                           counted(std::ssize(points), "target")));
  text += line("Cost", "the largest share of any resource of " + exploration.base.part +
                           ", by the resource model");
  if (exploration.models.size() > 1)
    text += line("Models", "cycles and ms are those of all, one after another");
  if (!host_work.steps.empty()) text += line("Times", "accelerator only");
  if (const std::string difference = host_difference(exploration); !difference.empty()) {
    text += line("Note", difference);
  }
  text = point_table(exploration) + '\n' + with_host_lines(text, host_work);
  if (const auto first = std::ranges::find_if(points, failed); first != points.end()) {
    text += line("Failed", fmt::format("{}; CSV, JSON and the page list them. The first is {}:",
                                       counted(std::ranges::count_if(points, failed), "target"),
                                       settings_text(*first))) +
            line("", first->error);
  }
  if (exploration.best) {
    const ExploredTarget& best = points[*exploration.best];
    text += line("Best",
                 fmt::format("{}{}, {:.3f} ms at {} MHz{}",
                             exploration.best_file.empty() ? "" : exploration.best_file + ": ",
                             settings_text(best), best.milliseconds(), best.target.clock_mhz,
                             host_work.only_converts_ends() ? "" : ", without the host's work"));
  }
  return text;
}

std::string to_csv(const Exploration& exploration) {
  constexpr const char* kFigures[] = {"cycles", "milliseconds", "luts",   "flip_flops",
                                      "dsps",   "block_rams",   "cost",   "pareto",
                                      "best",   "base",         "nearest"};
  constexpr const char* kHostFigures[] = {"host_only_converts_ends", "host_elements", "host_macs"};
  std::vector<Table::Column> columns = key_columns(exploration);
  for (const char* title : kFigures) columns.push_back({title});
  const size_t models_shown = exploration.models.size() > 1 ? exploration.models.size() : 0;
  for (size_t m = 0; m < models_shown; ++m)
    columns.push_back({"cycles of " + exploration.models[m]});
  const size_t error_column = columns.size();
  columns.push_back({"error"});
  for (const char* title : kHostFigures) columns.push_back({title});
  columns.push_back({"host_steps"});
  Table table(columns);
  for (size_t i = 0; i < exploration.points.size(); ++i) {
    const ExploredTarget& point = exploration.points[i];
    std::vector<std::string> row = value_cells(point);
    if (point.error.empty()) {
      const Json json = point_json(exploration, i);
      for (const char* key : kFigures) row.push_back(json[key].dump());
      for (size_t m = 0; m < models_shown; ++m) row.push_back(std::to_string(point.cycles[m]));
      row.emplace_back();  // the error
      for (const char* key : kHostFigures) row.push_back(json[key].dump());
      row.push_back(steps_cell(point.host_work));
    }
    row.resize(columns.size());
    row[error_column] = point.error;
    table.add_row(row);
  }
  return table.csv();
}

std::string to_json(const Exploration& exploration) { return dump(exploration_json(exploration)); }

std::string to_html(const Exploration& exploration) {
  Json json = exploration_json(exploration);
  json["title"] = fmt::format("Targets for {}", fmt::join(exploration.models, ", "));
  json["host_warning"] = host_warning(featured_point(exploration).host_work);
  json["host_difference"] = host_difference(exploration);
  return make_page("explore.js", dump_compact(json));
}

}  // namespace systolix
