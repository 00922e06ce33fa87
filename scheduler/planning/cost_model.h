// The one measure by which the planner compares chunks, cascades and sets of residents.
#pragma once

#include <map>
#include <memory_resource>
#include <optional>
#include <utility>
#include <vector>

#include "scheduler/network.h"
#include "scheduler/planning/plan.h"
#include "scheduler/planning/room.h"

namespace systolix {

class CostModel {
 public:
  CostModel(const Network& network, const Target& target)
      : network_(network), target_(target), chunk_costs_(network.layers.size(), &arena_) {}

  const Network& network() const { return network_; }
  const Hardware& hardware() const { return target_.hardware; }

  // Completes a plan that has its cuts, storage and rolls: sizes its buffers, and estimates its
  // cycles. False if it does not fit.
  bool evaluate(CascadePlan& cascade, RoomSurvey& room);

  // No plan for the layer with this index alone can take fewer cycles.
  int64_t least_cycles(size_t index);

  // Whether a chunk of this size can keep its sums in the accumulators between parts of its taps.
  bool can_split_taps(size_t index, const Extent& outputs) const;

 private:
  // What a cascade's staged operands need.
  struct Traffic {
    Areas bytes;
    int64_t loads = 0;  // cycles, as are the rest
    int64_t stores = 0;
    int64_t of_parts = 0;     // among those: for attention's scores
    int64_t first_loads = 0;  // before the cascade can start
    int64_t last_store = 0;   // after it has ended
  };

  Traffic size_slots(CascadePlan& cascade) const;
  Cost chunk_cost(size_t layer, const Extent& outputs, const Extent& taps);
  Cost layer_cost(size_t layer, const LayerPlan& plan);

  const Network& network_;
  const Target& target_;
  // Entries outlive millions of short allocations, and would otherwise fragment the heap.
  std::pmr::monotonic_buffer_resource arena_;
  // By layer, and by the chunk's outputs and taps.
  std::pmr::vector<std::pmr::map<std::pair<Extent, Extent>, Cost>> chunk_costs_;
};

}  // namespace systolix
