// From a graph and a target to the order, the place and the size of all work.
#pragma once

#include <span>
#include <vector>

#include "core/program/program.h"
#include "scheduler/network.h"
#include "scheduler/planning/plan.h"

namespace systolix {

struct Schedule {
  Network network;
  std::vector<SegmentPlan> segments;

  // For each buffer that is ever in external memory, its offset in its region. Constant tensors
  // come first in theirs.
  std::vector<std::optional<int64_t>> homes;
  std::array<int64_t, 4> region_bytes{};

  const SegmentPlan* segment_of(int turn) const;  // null if the turn has no layers
};

// Plans each segment, and gives the buffers their homes. `network` was lowered from `graph`.
Schedule make_schedule(const Graph& graph, Network network, const Target& target);

// Receives a segment's transfers and loop nests, in an order that is right if each finishes before
// the next starts. The backend lets them overlap.
class OperationSink {
 public:
  OperationSink() = default;
  OperationSink(const OperationSink&) = delete;
  OperationSink& operator=(const OperationSink&) = delete;
  virtual ~OperationSink() = default;

  // The nests between these two compute `outputs`. `layer` is an index into Network::layers.
  virtual void begin_chunk(int64_t layer, const Placed& outputs) = 0;
  virtual void end_chunk(const Layer& layer, const Placed& outputs) = 0;

  // Where the nests that follow find their layer's inputs.
  virtual void set_sources(std::span<const Placed> /*sources*/) {}

  virtual void transfer(const isa::Transfer& transfer) = 0;
  virtual void set_table(const Layer& layer) = 0;
  virtual void compute(const Nest& nest, const Layer& layer) = 0;

  // Between two stripes: a copy that moves rows to the start of the writer's rolling buffer.
  virtual void move_rows(const Nest& nest, const Layer& writer) = 0;
};

// The operations that carry out a schedule. A large model has millions, so they are not stored, but
// made again for each sink.
struct Operations {
  const Schedule& schedule;
  const Target& target;

  void emit(const SegmentPlan& segment, OperationSink& sink) const;
};

}  // namespace systolix
