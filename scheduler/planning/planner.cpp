#include "scheduler/planning/planner.h"

#include <algorithm>

#include "core/error.h"
#include "scheduler/planning/allocator.h"
#include "scheduler/planning/residency.h"
#include "scheduler/planning/search.h"

namespace systolix {
namespace {

constexpr int64_t kLongestGroup = 12;

// What a group needs if the residents around it are packed at the bottom of the scratchpad.
struct Estimate {
  int64_t cycles = 0;
  int64_t bytes = 0;  // with those residents
};

// The groups of a segment, and the tensors that stay on chip between them.
struct Division {
  std::vector<Interval> groups;
  std::vector<Estimate> estimates;  // of each group
  Residents residents;
};

class SegmentPlanner {
 public:
  SegmentPlanner(CostModel& model, const std::vector<Interval>& lives, Interval layers)
      : model_(model),
        network_(model.network()),
        hardware_(model.hardware()),
        layers_(layers),
        residency_(network_, lives, layers, hardware_),
        choices_(residency_.choices()) {}

  // Dividing takes residents to pack perfectly. Where their real addresses leave a group too little
  // room, one of them is banned; where they only slow it down, its estimate is corrected. Then the
  // division is made again.
  SegmentPlan run() {
    constexpr int kRounds = 4;
    Attempt best{{}, INT64_MAX, {}};
    for (int round = 0; round < kRounds || best.cycles == INT64_MAX; ++round) {
      const Division division = divide();
      int64_t hoped = 0;
      for (const Estimate& estimate : division.estimates) hoped += estimate.cycles;
      const int64_t good_enough = hoped + hoped / 1000;
      if (best.cycles <= good_enough) break;

      Attempt attempt = place(division, false);
      if (attempt.cycles > good_enough) {
        if (Attempt other = place(division, true); other.cycles < attempt.cycles)
          attempt = std::move(other);
      }
      if (attempt.cycles <= good_enough) return std::move(attempt.plan);
      learn_from(attempt, division);
      if (attempt.cycles < best.cycles) best = std::move(attempt);
    }
    return std::move(best.plan);
  }

 private:
  using Addresses = std::map<BufferId, int64_t>;

  struct Attempt {
    SegmentPlan plan;
    int64_t cycles = 0;
    std::vector<BufferId> in_the_way;  // the residents around a group that does not fit
  };

  Room room_for(Interval layers, const std::vector<BufferId>& present,
                const Addresses& addresses) const {
    Room room;
    for (const BufferId buffer : present) {
      const int64_t address = addresses.at(buffer);
      const Interval bytes =
          room.taken.emplace_back(Interval{address, address + residency_.bytes_of(buffer)});
      for (int64_t i = layers.begin; i < layers.end; ++i) {
        const Layer& layer = *network_.layers[i];
        if (layer.output.buffer == buffer) room.written.push_back(bytes);
        if (std::ranges::count(layer.inputs, buffer, &View::buffer) > 0) room.read.push_back(bytes);
      }
    }
    return room;
  }

  std::optional<GroupPlan> search(Interval layers, const std::vector<BufferId>& present,
                                  const Room& room) {
    GroupPlan group;
    group.layers = layers;
    for (int64_t i = layers.begin; i < layers.end; ++i) {
      const Layer& layer = *network_.layers[i];
      std::vector<Slot>& slots = group.plans.emplace_back().slots;
      for (size_t operand = 0; operand < layer.operand_count(); ++operand) {
        const BufferId buffer = layer.operand(operand).buffer;
        Slot& slot = slots.emplace_back(Slot{Home::kStaged});
        if (std::ranges::binary_search(present, buffer)) slot.home = Home::kResident;
        if (residency_.rolls_in(buffer, layers)) slot.home = Home::kRolling;
      }
    }
    return (layers.size() == 1 ? search_tiles : search_stripes)(std::move(group), room, model_);
  }

  std::optional<Estimate> estimate_of(Interval layers, const Residents& residents) {
    const std::vector<BufferId> present = residency_.present_in(layers, residents);
    const auto [entry, is_new] = estimates_.try_emplace({layers.begin, layers.end, present});
    if (!is_new) return entry->second;
    Addresses addresses;
    int64_t top = 0;
    for (const BufferId buffer : present)
      addresses[buffer] = std::exchange(top, top + residency_.bytes_of(buffer));
    if (top > hardware_.scratchpad_bytes) return std::nullopt;
    if (const auto group = search(layers, present, room_for(layers, present, addresses))) {
      const auto& [loaded, stored, rolling] = group->bytes;
      entry->second = {group->cycles, top + loaded + stored + rolling};
    }
    return entry->second;
  }

  // The residents that outlast the layer before `cut`.
  std::vector<BufferId> crossing(int64_t cut, const Residents& residents) const {
    std::vector<BufferId> buffers = residency_.present_in({cut - 1, cut}, residents);
    std::erase_if(buffers, [&](BufferId buffer) { return residency_.life_of(buffer).end <= cut; });
    return buffers;
  }

  // Joining two layers can only pay where a tensor would otherwise leave the chip between them.
  bool spills_at(int64_t cut, const Residents& residents) const {
    return std::ranges::any_of(crossing(cut, residency_.candidates()), [&](BufferId buffer) {
      return !residents.contains(buffer) && residency_.life_of(buffer).size() <= kLongestGroup;
    });
  }

  // The cheapest way to run the layers up to a cut.
  struct Prefix {
    int64_t cycles = INT64_MAX;
    int64_t first = 0;  // layer of its last group
    size_t choice = 0;  // of residents for that group
    Estimate group;
  };

  // A choice of residents is not worth following where the larger ones keep everything on chip and
  // still leave ample room.
  bool is_roomy(int64_t layer) const {
    int64_t bytes = 0;
    for (const BufferId buffer :
         residency_.present_in({layer, layer + 1}, residency_.candidates())) {
      if (!choices_.front().contains(buffer)) return false;
      bytes += residency_.bytes_of(buffer);
    }
    return bytes <= hardware_.scratchpad_bytes / 4;
  }

  // Dynamic programming over cuts and choices of residents. The choice may change at a cut where
  // the two agree on every tensor that crosses it.
  Division divide() {
    std::vector<std::vector<Prefix>> prefixes(layers_.size() + 1,
                                              std::vector<Prefix>(choices_.size()));
    const auto at = [&](int64_t cut) -> std::vector<Prefix>& {
      return prefixes[cut - layers_.begin];
    };
    for (Prefix& prefix : at(layers_.begin)) prefix.cycles = 0;

    for (int64_t end = layers_.begin + 1; end <= layers_.end; ++end) {
      const int64_t longest = is_roomy(end - 1) ? 1 : std::min(kLongestGroup, end - layers_.begin);
      std::map<std::vector<BufferId>, Prefix> best;
      for (size_t choice = 0; choice < choices_.size(); ++choice) {
        Prefix& prefix = best[crossing(end, choices_[choice])];
        for (int64_t first = end - 1; first >= end - longest; --first) {
          if (first + 1 < end && !spills_at(first + 1, choices_[choice])) break;
          if (at(first)[choice].cycles == INT64_MAX) continue;
          const std::optional<Estimate> group = estimate_of({first, end}, choices_[choice]);
          if (group && at(first)[choice].cycles + group->cycles < prefix.cycles) {
            prefix = {at(first)[choice].cycles + group->cycles, first, choice, *group};
          }
        }
      }
      for (size_t choice = 0; choice < choices_.size(); ++choice) {
        at(end)[choice] = best[crossing(end, choices_[choice])];
      }
    }

    Division division;
    size_t choice = 0;
    for (int64_t end = layers_.end; end > layers_.begin; end = division.groups.back().begin) {
      const Prefix& prefix = at(end)[choice];
      SYSTOLIX_CHECK(prefix.cycles != INT64_MAX);
      choice = prefix.choice;
      division.estimates.push_back(prefix.group);
      const Interval group = division.groups.emplace_back(Interval{prefix.first, end});
      for (const BufferId buffer : residency_.present_in(group, choices_[choice])) {
        division.residents.insert(buffer);
      }
    }
    std::ranges::reverse(division.groups);
    std::ranges::reverse(division.estimates);
    return division;
  }

  Addresses allocate_residents(const Division& division, bool crowded_first) const {
    const auto group_at = [&](int64_t layer) {
      return std::ranges::upper_bound(division.groups, layer, {}, &Interval::end) -
             division.groups.begin();
    };
    std::vector<Allocation> allocations;
    for (const BufferId buffer : division.residents) {
      const Interval& life = residency_.life_of(buffer);
      Allocation& allocation = allocations.emplace_back(Allocation{
          residency_.bytes_of(buffer), {group_at(life.begin), group_at(life.end - 1) + 1}});
      for (int64_t group = allocation.life.begin; crowded_first && group < allocation.life.end;
           ++group) {
        allocation.urgency = std::max(allocation.urgency, division.estimates[group].bytes);
      }
    }
    const std::vector<int64_t> offsets = allocate(allocations);
    Addresses addresses;
    for (const BufferId buffer : division.residents)
      addresses.emplace(buffer, offsets[addresses.size()]);
    return addresses;
  }

  Attempt place(const Division& division, bool crowded_first) {
    Attempt attempt;
    SegmentPlan& plan = attempt.plan;
    plan.residents = allocate_residents(division, crowded_first);
    RoomHistory history(hardware_);
    for (const Interval layers : division.groups) {
      std::vector<BufferId> present = residency_.present_in(layers, division.residents);
      const Room room = room_for(layers, present, plan.residents);
      const bool overflows = std::ranges::any_of(
          room.taken, [&](Interval bytes) { return bytes.end > hardware_.scratchpad_bytes; });
      std::optional<GroupPlan> group = overflows ? std::nullopt : search(layers, present, room);
      if (!group) {
        SYSTOLIX_CHECK(!present.empty());
        return {{}, INT64_MAX, std::move(present)};
      }
      group->addresses = history.place(group->bytes, room);
      attempt.cycles += group->cycles;
      plan.groups.push_back(std::move(*group));
    }
    return attempt;
  }

  void learn_from(const Attempt& attempt, const Division& division) {
    if (!attempt.in_the_way.empty()) {
      const BufferId victim = residency_.most_burdensome(attempt.in_the_way);
      for (Residents& choice : choices_) choice.erase(victim);
    }
    for (const GroupPlan& group : attempt.plan.groups) {
      const auto& [first, end] = group.layers;
      std::optional<Estimate>& estimate =
          estimates_[{first, end, residency_.present_in(group.layers, division.residents)}];
      if (estimate) estimate->cycles = group.cycles;
    }
  }

  CostModel& model_;
  const Network& network_;
  const Hardware& hardware_;
  Interval layers_;
  Residency residency_;
  std::vector<Residents> choices_;
  std::map<std::tuple<int64_t, int64_t, std::vector<BufferId>>, std::optional<Estimate>> estimates_;
};

}  // namespace

std::vector<SegmentPlan> plan_segments(const Network& network, const Target& target) {
  CostModel model(network, target);
  const std::vector<Interval> lives = buffer_lives(network);
  std::vector<SegmentPlan> segments;
  for (const Interval layers : segments_of(network)) {
    segments.push_back(SegmentPlanner(model, lives, layers).run());
  }
  return segments;
}

}  // namespace systolix
