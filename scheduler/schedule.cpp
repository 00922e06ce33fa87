#include "scheduler/schedule.h"

#include <algorithm>

#include "scheduler/lowering/lower.h"
#include "scheduler/planning/allocator.h"
#include "scheduler/planning/planner.h"

namespace systolix {
namespace {

// When each buffer must be in external memory, counting groups and host steps.
std::vector<Interval> external_lives(const Graph& graph, const Schedule& schedule) {
  const Network& network = schedule.network;
  std::vector<Interval> lives(network.buffers.size());
  int64_t now = 0;
  const auto use = [&](BufferId buffer) {
    lives[buffer] = {lives[buffer].empty() ? now : lives[buffer].begin, now + 1};
  };
  const auto use_in_group = [&](const GroupPlan& group) {
    for (size_t i = 0; i < group.plans.size(); ++i) {
      const Layer& layer = *network.layers[group.layers.begin + i];
      for (size_t operand = 0; operand < layer.operand_count(); ++operand) {
        if (group.plans[i].slots[operand].home == Home::kStaged) use(layer.operand(operand).buffer);
      }
    }
  };

  for (int phase = 0; phase < std::ssize(network.operators); ++phase, ++now) {
    if (const SegmentPlan* segment = schedule.segment_of(phase)) {
      for (const GroupPlan& group : segment->groups) {
        use_in_group(group);
        ++now;
      }
    }
    if (!is_host_phase(phase)) continue;
    for (const int index : network.operators[phase]) {
      for (const TensorId tensor : computed_operands(graph, graph.operators[index])) {
        use(network.homes[tensor].value());
      }
    }
  }
  return lives;
}

// Scratch buffers share memory by their lifetimes; the others lie side by side.
void place_external(const Graph& graph, Schedule& schedule) {
  const std::vector<Buffer>& buffers = schedule.network.buffers;
  const std::vector<Interval> lives = external_lives(graph, schedule);
  schedule.offsets.resize(buffers.size());
  std::vector<size_t> shared;
  std::vector<Allocation> allocations;
  for (size_t i = 0; i < buffers.size(); ++i) {
    if (lives[i].empty() && !buffers[i].is_exposed) continue;
    const int64_t bytes = round_up(buffers[i].bytes, kStreamAlignment);
    if (buffers[i].region == isa::Region::kScratch) {
      shared.push_back(i);
      allocations.push_back({bytes, lives[i]});
    } else {
      int64_t& size = schedule.region_bytes[static_cast<size_t>(buffers[i].region)];
      schedule.offsets[i] = std::exchange(size, size + bytes);
    }
  }
  const std::vector<int64_t> offsets = allocate(allocations);
  int64_t& scratch = schedule.region_bytes[static_cast<size_t>(isa::Region::kScratch)];
  for (size_t i = 0; i < shared.size(); ++i) {
    schedule.offsets[shared[i]] = offsets[i];
    scratch = std::max(scratch, offsets[i] + allocations[i].bytes);
  }
}

}  // namespace

const SegmentPlan* Schedule::segment_of(int phase) const {
  const auto segment = std::ranges::find(segments, phase, [&](const SegmentPlan& each) {
    return network.layers[each.groups.front().layers.begin]->phase;
  });
  return segment == segments.end() ? nullptr : &*segment;
}

Schedule make_schedule(const Graph& graph, size_t model_tensors, const Target& target) {
  Schedule schedule;
  schedule.network = lower(graph, model_tensors, target.hardware);
  schedule.segments = plan_segments(schedule.network, target);
  place_external(graph, schedule);
  return schedule;
}

}  // namespace systolix
