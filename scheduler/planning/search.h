// The best way to run one group of layers, given where its operands live.
#pragma once

#include <optional>

#include "scheduler/planning/cost_model.h"

namespace systolix {

// Both take a plan with its layers and its slots' homes, and complete it if any tiling fits.

// For one layer: tiles along any axis, and parts of the taps where a whole window is too large.
std::optional<GroupPlan> search_tiles(GroupPlan group, const Room& room, CostModel& model);

// For several: stripes of whole rows. Nothing if the layers disagree on what a shared row is.
std::optional<GroupPlan> search_stripes(GroupPlan group, const Room& room, CostModel& model);

// Piece sizes worth trying for an axis, from the whole of it down to 1. They are multiples of
// `granule` while they exceed it.
std::vector<int64_t> piece_sizes(int64_t extent, int64_t granule = 1);

// Follows candidates along one line of a search, on which the cycles first fall and then rise.
class Descent {
 public:
  // Whether to try the next one. `cycles` is nothing for a candidate that does not fit.
  bool go_on(std::optional<int64_t> cycles);
  std::optional<int64_t> best() const { return best_; }

 private:
  std::optional<int64_t> best_;
  int failures_ = 0;
};

}  // namespace systolix
