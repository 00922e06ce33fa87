// Divides a segment into cascades, and chooses the tensors that stay on chip between them. A cut is
// a place between two layers, and has the number of the layer after it.
#pragma once

#include <map>
#include <memory_resource>
#include <optional>
#include <vector>

#include "scheduler/planning/cost_model.h"
#include "scheduler/planning/live_residents.h"
#include "scheduler/planning/residency.h"

namespace systolix {

// What a cascade needs if the residents around it are packed at the bottom of the scratchpad.
struct Estimate {
  Interval layers;
  uint64_t residents = 0;  // their fingerprint
  int64_t cycles = 0;
  int64_t bytes = 0;  // with those residents
};

struct Division {
  std::vector<Estimate> cascades;
  Residents residents;
};

class Divider {
 public:
  Divider(CostModel& model, const Residency& residency, Interval layers)
      : model_(model),
        residency_(residency),
        layers_(layers),
        choices_(residency.choices()),
        known_(layers.size(), &arena_) {}

  // The cheapest, by dynamic programming over cuts and choices of residents. The choice may change
  // at a cut where two choices agree on every tensor that is alive across it.
  Division divide();

  // What real addresses have shown: that a buffer cannot stay, or what a cascade really takes.
  void ban(BufferId buffer);
  void correct(const Estimate& cascade, int64_t cycles);

 private:
  // The cheapest way to run the layers up to a cut.
  struct Prefix {
    int64_t cycles = INT64_MAX;
    size_t choice = 0;  // of residents, for its last cascade
    Estimate last;
  };
  using Prefixes = std::vector<std::vector<Prefix>>;  // by cut, from the first, and by choice

  // A search that has been made, with all that its result depends on.
  struct Search {
    Interval layers;
    std::vector<BufferId> operands;  // that are resident
    std::vector<RoomSurvey::Trial> trials;
    std::optional<int64_t> cycles{};  // nothing if it does not fit
    int64_t bytes = 0;                // of its areas
  };

  // `live` are the residents that are alive across the cut after the layers, here and below.
  void improve(Prefix& best, int64_t end, size_t choice, LiveResidents& live,
               const Prefixes& prefixes);
  std::optional<Estimate> estimate_of(Interval layers, const Residents& residents,
                                      LiveResidents& live);
  std::optional<Estimate> search(Interval layers, const std::vector<BufferId>& operands,
                                 const LiveResidents& present);
  void pass_layer(int64_t layer, const Residents& residents, LiveResidents& live) const;
  bool spills_at(int64_t cut, const Residents& residents) const;
  Division trace_back(const Prefixes& prefixes) const;

  CostModel& model_;
  const Residency& residency_;
  Interval layers_;
  std::vector<Residents> choices_;
  std::vector<Search> searches_;               // of the cascades that end at the current cut
  std::pmr::monotonic_buffer_resource arena_;  // as in CostModel
  // For each last layer: by first layer and the residents' fingerprint. Nothing if it does not fit.
  using Known = std::pmr::map<std::pair<int64_t, uint64_t>, std::optional<Estimate>>;
  std::pmr::vector<Known> known_;
};

}  // namespace systolix
