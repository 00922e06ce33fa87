// The result of a sweep: costs, the Pareto front and the best target.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/explore/sweep.h"

namespace systolix::cli {

struct Exploration {
  std::vector<std::string> models;
  std::string part;
  Resources capacity;
  std::vector<Point> points;
  std::vector<size_t> front;   // cheapest first
  std::optional<size_t> best;  // only if the options state a need, and a point meets it
  std::string best_file;

  // The largest share that the point takes of any of the part's resources.
  double cost(const Point& point) const;
  bool is_on_front(size_t index) const;
};

std::string to_text(const Exploration& exploration);
std::string to_csv(const Exploration& exploration);
std::string to_json(const Exploration& exploration);
std::string to_html(const Exploration& exploration);

}  // namespace systolix::cli
