#include "scheduler/planning/planner.h"

#include <algorithm>
#include <numeric>
#include <set>
#include <variant>

#include "core/error.h"
#include "scheduler/planning/allocator.h"
#include "scheduler/planning/search.h"

namespace systolix {
namespace {

constexpr int64_t kLongestGroup = 12;

// The tensors that stay on chip between groups.
using Residents = std::set<BufferId>;

class SegmentPlanner {
 public:
  SegmentPlanner(CostModel& model, const std::vector<Interval>& lives, Interval layers)
      : model_(model),
        network_(model.network()),
        hardware_(model.hardware()),
        lives_(lives),
        layers_(layers) {
    for (int64_t i = layers.begin; i < layers.end; ++i) {
      const BufferId buffer = network_.layers[i]->output.buffer;
      if (lies_within(buffer, layers)) candidates_.insert(buffer);
    }
  }

  // Residents save transfers, but take room from tiles and stripes. So several shares of the
  // scratchpad are tried for them, the last being none.
  SegmentPlan run() {
    std::optional<SegmentPlan> best;
    std::optional<Residents> previous;
    for (const int64_t eighths : {8, 6, 4, 2, 0}) {
      const Residents residents = choose_residents(hardware_.scratchpad_bytes * eighths / 8);
      if (residents == previous) continue;
      previous = residents;
      std::optional<SegmentPlan> plan = plan_with(residents);
      if (!plan) continue;
      if (best && cycles_of(*plan) >= cycles_of(*best)) break;
      best = std::move(plan);
      if (best->residents.size() == candidates_.size()) break;
    }
    SYSTOLIX_CHECK(best.has_value());
    return std::move(*best);
  }

 private:
  static int64_t cycles_of(const SegmentPlan& plan) {
    int64_t cycles = 0;
    for (const GroupPlan& group : plan.groups) cycles += group.cycles;
    return cycles;
  }

  bool lies_within(BufferId buffer, Interval layers) const {
    return is_private(network_.buffers[buffer]) && lives_[buffer].begin >= layers.begin &&
           lives_[buffer].end <= layers.end;
  }
  bool rolls_in(BufferId buffer, Interval layers) const {
    return layers.size() > 1 && lies_within(buffer, layers);
  }
  int64_t bytes_of(BufferId buffer) const {
    return padded(network_.buffers[buffer].bytes, hardware_);
  }

  // Of the residents that are alive during `layers`, drops the one that is most in the way.
  bool evict(Residents& residents, Interval layers) const {
    std::optional<BufferId> victim;
    const auto burden = [&](BufferId buffer) { return bytes_of(buffer) * lives_[buffer].size(); };
    for (const BufferId buffer : residents) {
      if (lives_[buffer].overlaps(layers) && !rolls_in(buffer, layers) &&
          (!victim || burden(buffer) > burden(*victim))) {
        victim = buffer;
      }
    }
    if (victim) residents.erase(*victim);
    return victim.has_value();
  }

  // The bytes of the residents that are alive at each layer.
  std::vector<int64_t> pressure(const Residents& residents) const {
    std::vector<int64_t> bytes(layers_.size() + 1);
    for (const BufferId buffer : residents) {
      bytes[lives_[buffer].begin - layers_.begin] += bytes_of(buffer);
      bytes[lives_[buffer].end - layers_.begin] -= bytes_of(buffer);
    }
    std::partial_sum(bytes.begin(), bytes.end(), bytes.begin());
    return bytes;
  }

  Residents choose_residents(int64_t budget) const {
    Residents residents = candidates_;
    std::erase_if(residents, [&](BufferId buffer) { return bytes_of(buffer) > budget; });
    while (true) {
      const std::vector<int64_t> bytes = pressure(residents);
      const auto peak = std::ranges::max_element(bytes);
      if (*peak <= budget) return residents;
      const int64_t layer = layers_.begin + (peak - bytes.begin());
      evict(residents, {layer, layer + 1});
    }
  }

  std::optional<GroupPlan> search(Interval layers, const Residents& residents, const Room& room) {
    GroupPlan group{.layers = layers,
                    .plans = std::vector<LayerPlan>(layers.size()),
                    .rolls = {},
                    .addresses = {}};
    for (int64_t i = layers.begin; i < layers.end; ++i) {
      const Layer& layer = *network_.layers[i];
      for (size_t operand = 0; operand < layer.operand_count(); ++operand) {
        const BufferId buffer = layer.operand(operand).buffer;
        group.plans[i - layers.begin].slots.push_back({rolls_in(buffer, layers) ? Home::kRolling
                                                       : residents.contains(buffer)
                                                           ? Home::kResident
                                                           : Home::kStaged});
      }
    }
    return (layers.size() == 1 ? search_tiles : search_stripes)(std::move(group), room, model_);
  }

  // `place` gives the scratchpad bytes of a resident that is alive during the layers.
  template <typename Place>
  Room room_for(Interval layers, const Residents& residents, const Place& place) const {
    Room room;
    for (const BufferId buffer : residents) {
      if (!lives_[buffer].overlaps(layers) || rolls_in(buffer, layers)) continue;
      const Interval bytes = room.taken.emplace_back(place(buffer));
      for (int64_t i = layers.begin; i < layers.end; ++i) {
        const Layer& layer = *network_.layers[i];
        if (layer.output.buffer == buffer) room.written.push_back(bytes);
        if (std::ranges::count(layer.inputs, buffer, &View::buffer) > 0) room.read.push_back(bytes);
      }
    }
    return room;
  }

  // Before addresses are known, residents are taken to lie packed at the bottom.
  std::optional<GroupPlan> search_packed(Interval layers, const Residents& residents) {
    int64_t top = 0;
    const Room room = room_for(layers, residents, [&](BufferId buffer) {
      top += bytes_of(buffer);
      return Interval{top - bytes_of(buffer), top};
    });
    if (top > hardware_.scratchpad_bytes) return std::nullopt;
    return search(layers, residents, room);
  }

  // Joining two layers can only pay where a tensor would otherwise leave the chip between them.
  std::vector<bool> joinable(const Residents& residents) const {
    std::vector<bool> after(layers_.size());
    for (const BufferId buffer : candidates_) {
      if (residents.contains(buffer) || lives_[buffer].size() > kLongestGroup) continue;
      for (int64_t i = lives_[buffer].begin; i + 1 < lives_[buffer].end; ++i)
        after[i - layers_.begin] = true;
    }
    return after;
  }

  // The cheapest division into groups, by dynamic programming. Where no group reaches a layer, that
  // layer is the result.
  std::variant<std::vector<Interval>, Interval> choose_groups(const Residents& residents) {
    struct Prefix {
      std::optional<int64_t> cycles;
      int64_t last_group = 0;  // its length
    };
    const std::vector<bool> may_join = joinable(residents);
    std::vector<Prefix> prefixes(layers_.size() + 1);
    prefixes[0].cycles = 0;
    int64_t reached = 0;
    for (int64_t end = 1; end <= layers_.size(); ++end) {
      for (int64_t first = end - 1; first >= std::max<int64_t>(end - kLongestGroup, 0); --first) {
        if (first + 1 < end && !may_join[first]) break;
        if (!prefixes[first].cycles) continue;
        const auto group = search_packed({layers_.begin + first, layers_.begin + end}, residents);
        if (!group) continue;
        const int64_t cycles = *prefixes[first].cycles + group->cycles;
        if (cycles < prefixes[end].cycles.value_or(INT64_MAX))
          prefixes[end] = {cycles, end - first};
        reached = end;
      }
    }
    if (reached < layers_.size())
      return Interval{layers_.begin + reached, layers_.begin + reached + 1};

    std::vector<Interval> groups;
    for (int64_t end = layers_.size(); end > 0; end -= prefixes[end].last_group) {
      groups.push_back({layers_.begin + end - prefixes[end].last_group, layers_.begin + end});
    }
    std::ranges::reverse(groups);
    return groups;
  }

  // Gives the residents addresses and fits each group around them. The result may again be the
  // layers for which there is no room.
  std::variant<SegmentPlan, Interval> place(const std::vector<Interval>& groups,
                                            const Residents& residents) {
    const auto group_at = [&](int64_t layer) {
      return *std::ranges::upper_bound(groups, layer, {}, &Interval::end);
    };
    std::vector<BufferId> buffers;
    std::vector<Allocation> allocations;
    for (const BufferId buffer : residents) {
      const Interval first = group_at(lives_[buffer].begin);
      if (rolls_in(buffer, first)) continue;
      buffers.push_back(buffer);
      allocations.push_back(
          {bytes_of(buffer), {first.begin, group_at(lives_[buffer].end - 1).end}});
    }
    SegmentPlan plan;
    const std::vector<int64_t> addresses = allocate(allocations);
    for (size_t i = 0; i < buffers.size(); ++i) {
      if (addresses[i] + allocations[i].bytes > hardware_.scratchpad_bytes)
        return allocations[i].life;
      plan.residents[buffers[i]] = addresses[i];
    }
    for (const Interval layers : groups) {
      const Room room = room_for(layers, residents, [&](BufferId buffer) {
        return Interval{plan.residents[buffer], plan.residents[buffer] + bytes_of(buffer)};
      });
      std::optional<GroupPlan> group = search(layers, residents, room);
      if (!group) return layers;
      plan.groups.push_back(std::move(*group));
    }
    return plan;
  }

  std::optional<SegmentPlan> plan_with(Residents residents) {
    while (true) {
      const auto groups = choose_groups(residents);
      const auto* crowded = std::get_if<Interval>(&groups);
      auto plan = crowded != nullptr ? *crowded : place(std::get<0>(groups), residents);
      if (plan.index() == 0) return std::move(std::get<SegmentPlan>(plan));
      const Interval layers = std::get<Interval>(plan);
      if (!evict(residents, layers) && !evict(residents, {layers.begin, layers.begin + 1}))
        return std::nullopt;
    }
  }

  CostModel& model_;
  const Network& network_;
  const Hardware& hardware_;
  const std::vector<Interval>& lives_;
  Interval layers_;
  Residents candidates_;  // the buffers that nothing outside the segment sees
};

}  // namespace

std::vector<Interval> buffer_lives(const Network& network) {
  std::vector<Interval> lives(network.buffers.size());
  for (int64_t i = 0; i < std::ssize(network.layers); ++i) {
    for (size_t operand = 0; operand < network.layers[i]->operand_count(); ++operand) {
      Interval& life = lives[network.layers[i]->operand(operand).buffer];
      life = {life.empty() ? i : life.begin, i + 1};
    }
  }
  return lives;
}

std::vector<SegmentPlan> plan_segments(const Network& network, const Target& target) {
  CostModel model(network, target);
  const std::vector<Interval> lives = buffer_lives(network);
  std::vector<SegmentPlan> segments;
  for (Interval layers; layers.end < std::ssize(network.layers);) {
    layers.begin = layers.end;
    while (layers.end < std::ssize(network.layers) &&
           network.layers[layers.end]->phase == network.layers[layers.begin]->phase) {
      ++layers.end;
    }
    segments.push_back(SegmentPlanner(model, lives, layers).run());
  }
  return segments;
}

}  // namespace systolix
