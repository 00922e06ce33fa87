#include "scheduler/schedule.h"

#include <algorithm>

#include "scheduler/planning/allocator.h"
#include "scheduler/planning/planner.h"

namespace systolix {
namespace {

// When each buffer needs its home. Time counts the cascades and the host's turns.
std::vector<Interval> external_lives(const Graph& graph, const Schedule& schedule) {
  const Network& network = schedule.network;
  std::vector<Interval> lives(network.buffers.size());
  int64_t now = 0;
  const auto use = [&](BufferId buffer) {
    lives[buffer] = {lives[buffer].empty() ? now : lives[buffer].begin, now + 1};
  };
  const auto use_in_cascade = [&](const CascadePlan& cascade) {
    for (size_t i = 0; i < cascade.plans.size(); ++i) {
      const Layer& layer = *network.layers[cascade.layers.begin + i];
      for (size_t operand = 0; operand < layer.operand_count(); ++operand) {
        if (cascade.plans[i].slots[operand].storage == Storage::kStaged)
          use(layer.operand(operand).buffer);
      }
    }
  };

  for (int turn = 0; turn < std::ssize(network.operators); ++turn, ++now) {
    if (const SegmentPlan* segment = schedule.segment_of(turn)) {
      for (const CascadePlan& cascade : segment->cascades) {
        use_in_cascade(cascade);
        ++now;
      }
    }
    if (!is_host_turn(turn)) continue;
    for (const int index : network.operators[turn]) {
      for (const TensorId tensor : computed_operands(graph, graph.operators[index])) {
        use(network.tensor_buffers[tensor].value());
      }
    }
  }
  return lives;
}

// Scratch buffers share memory where their lives allow. The others lie side by side.
void assign_homes(const Graph& graph, Schedule& schedule) {
  const std::vector<Buffer>& buffers = schedule.network.buffers;
  const std::vector<Interval> lives = external_lives(graph, schedule);
  schedule.homes.resize(buffers.size());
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
      schedule.homes[i] = std::exchange(size, size + bytes);
    }
  }
  const std::vector<int64_t> offsets = allocate(allocations);
  int64_t& scratch = schedule.region_bytes[static_cast<size_t>(isa::Region::kScratch)];
  for (size_t i = 0; i < shared.size(); ++i) {
    schedule.homes[shared[i]] = offsets[i];
    scratch = std::max(scratch, offsets[i] + allocations[i].bytes);
  }
}

}  // namespace

const SegmentPlan* Schedule::segment_of(int turn) const {
  const auto turn_of = [&](const SegmentPlan& each) {
    return network.layers[each.cascades.front().layers.begin]->turn;
  };
  const auto found = std::ranges::lower_bound(segments, turn, {}, turn_of);
  return found != segments.end() && turn_of(*found) == turn ? &*found : nullptr;
}

Schedule make_schedule(const Graph& graph, Network network, const Target& target) {
  Schedule schedule;
  schedule.network = std::move(network);
  schedule.segments = plan_segments(schedule.network, target);
  assign_homes(graph, schedule);
  return schedule;
}

}  // namespace systolix
