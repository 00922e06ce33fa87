// Divides a segment into cascades, and chooses the tensors that stay on chip between them.
#pragma once

#include <map>
#include <optional>
#include <tuple>
#include <vector>

#include "scheduler/planning/cost_model.h"
#include "scheduler/planning/residency.h"

namespace systolix {

// What a cascade needs if the residents around it are packed at the bottom of the scratchpad.
struct Estimate {
  int64_t cycles = 0;
  int64_t bytes = 0;  // with those residents
};

struct Division {
  std::vector<Interval> cascades;
  std::vector<Estimate> estimates;  // of each cascade
  Residents residents;
};

class Divider {
 public:
  Divider(CostModel& model, const Residency& residency, Interval layers)
      : model_(model), residency_(residency), layers_(layers), choices_(residency.choices()) {}

  // The cheapest, by dynamic programming over cuts and choices of residents. The choice may change
  // at a cut where two agree on every tensor that crosses it.
  Division divide();

  // What real addresses have shown: that a buffer cannot stay, or what a cascade really takes.
  void ban(BufferId buffer);
  void correct(const CascadePlan& cascade, const Residents& residents);

 private:
  // The cheapest way to run the layers up to a cut.
  struct Prefix {
    int64_t cycles = INT64_MAX;
    int64_t first = 0;  // layer of its last cascade
    size_t choice = 0;  // of residents for that cascade
    Estimate cascade;
  };
  using Prefixes =
      std::vector<std::vector<Prefix>>;  // by cut, from the segment's start, and choice

  std::optional<Estimate> estimate_of(Interval layers, const Residents& residents);
  std::vector<BufferId> crossing(int64_t cut, const Residents& residents) const;
  bool spills_at(int64_t cut, const Residents& residents) const;
  void improve(Prefix& best, int64_t end, size_t choice, const Prefixes& prefixes);

  CostModel& model_;
  const Residency& residency_;
  Interval layers_;
  std::vector<Residents> choices_;
  // By first layer, end and the residents present.
  std::map<std::tuple<int64_t, int64_t, std::vector<BufferId>>, std::optional<Estimate>> estimates_;
};

}  // namespace systolix
