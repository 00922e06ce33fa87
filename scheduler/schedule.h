// From a graph and a target to the order, the place and the size of all work.
#pragma once

#include <vector>

#include "core/program/program.h"
#include "scheduler/network.h"
#include "scheduler/planning/plan.h"

namespace systolix {

struct Schedule {
  Network network;
  std::vector<SegmentPlan> segments;

  // External memory. Constant tensors come first in their region.
  std::vector<std::optional<int64_t>> homes;  // of each buffer that is there, in its region
  std::array<int64_t, 4> region_bytes{};

  const SegmentPlan* segment_of(int turn) const;  // null if the turn has no layers
};

// Plans each segment, and gives the buffers their homes. `network` was lowered from `graph`.
Schedule make_schedule(const Graph& graph, Network network, const Target& target);

// Receives a segment's instructions, without tokens, in an order that is right if each finishes
// before the next starts.
class OperationSink {
 public:
  OperationSink() = default;
  OperationSink(const OperationSink&) = delete;
  OperationSink& operator=(const OperationSink&) = delete;
  virtual ~OperationSink() = default;

  virtual void transfer(const isa::Transfer& transfer) = 0;
  virtual void compute(const isa::Compute& compute, const Layer& layer,
                       const WeightRecipe& recipe) = 0;

  // The last compute instruction completed this box of the layer's output.
  virtual void produced(const Layer& layer, const Placed& box) = 0;
};

void emit_operations(const Schedule& schedule, const SegmentPlan& segment, const Target& target,
                     OperationSink& sink);

}  // namespace systolix
