// The best way to run one cascade of layers, given where its operands live.
#pragma once

#include <optional>

#include "scheduler/planning/cost_model.h"
#include "scheduler/planning/residency.h"

namespace systolix {

// `residents` has at least those that are operands of the layers. Nothing if no cut fits.
std::optional<CascadePlan> search_cascade(Interval layers, const Addresses& residents,
                                          RoomSurvey& room, const Residency& residency,
                                          CostModel& model);

// The two cases of search_cascade. Each completes a plan that has its layers and their storage.

// For one layer: chunks along any axis, and parts of the taps where a whole window is too large.
std::optional<CascadePlan> search_chunks(CascadePlan cascade, RoomSurvey& room, CostModel& model);

// For several: stripes of whole rows. Nothing if the layers disagree on what a shared row is.
std::optional<CascadePlan> search_stripes(CascadePlan cascade, RoomSurvey& room, CostModel& model);

// The sizes of part that are worth trying for an axis, from the whole of it down to 1. They are
// multiples of `granule` while they exceed it.
std::vector<int64_t> cut_sizes(int64_t extent, int64_t granule = 1);

// Decides when to stop trying ever smaller chunks along one axis. At first they get quicker, since
// more of the transfers overlap with computing. Then their overheads make them slower.
class Descent {
 public:
  struct Outcome {
    int64_t cycles = 0;
    bool shares_ports = false;
  };

  // It ends after `patience` chunks in a row that are no better than the best.
  explicit Descent(int patience) : patience_(patience) {}

  // Whether to try the next one. There is no outcome for a chunk that does not fit.
  bool go_on(const std::optional<Outcome>& outcome);
  const std::optional<Outcome>& best() const { return best_; }

 private:
  int patience_;
  std::optional<Outcome> best_;
  int failures_ = 0;
};

}  // namespace systolix
