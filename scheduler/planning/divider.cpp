#include "scheduler/planning/divider.h"

#include <algorithm>

#include "core/error.h"
#include "scheduler/planning/search.h"

namespace systolix {

constexpr int64_t kLongestGroup = 12;

std::optional<Estimate> Divider::estimate_of(Interval layers, const Residents& residents) {
  const std::vector<BufferId> present = residency_.present_in(layers, residents);
  const auto [entry, is_new] = estimates_.try_emplace({layers.begin, layers.end, present});
  if (!is_new) return entry->second;
  Addresses addresses;
  int64_t top = 0;
  for (const BufferId buffer : present)
    addresses[buffer] = std::exchange(top, top + residency_.bytes_of(buffer));
  if (top > model_.hardware().scratchpad_bytes) return std::nullopt;
  if (const auto group = search_group(
          layers, present, residency_.room_for(layers, present, addresses), residency_, model_)) {
    const auto& [loaded, stored, rolling] = group->bytes;
    entry->second = {group->cycles, top + loaded + stored + rolling};
  }
  return entry->second;
}

// The residents that outlast the layer before `cut`.
std::vector<BufferId> Divider::crossing(int64_t cut, const Residents& residents) const {
  std::vector<BufferId> buffers = residency_.present_in({cut - 1, cut}, residents);
  std::erase_if(buffers, [&](BufferId buffer) { return residency_.life_of(buffer).end <= cut; });
  return buffers;
}

// Joining two layers can only pay where a tensor would otherwise leave the chip between them.
bool Divider::spills_at(int64_t cut, const Residents& residents) const {
  return std::ranges::any_of(crossing(cut, residency_.candidates()), [&](BufferId buffer) {
    return !residents.contains(buffer) && residency_.life_of(buffer).size() <= kLongestGroup;
  });
}

// Stripes cannot pay where everything stays on chip with ample room.
bool Divider::is_roomy(int64_t layer) const {
  int64_t bytes = 0;
  for (const BufferId buffer : residency_.present_in({layer, layer + 1}, residency_.candidates())) {
    if (!choices_.front().contains(buffer)) return false;
    bytes += residency_.bytes_of(buffer);
  }
  return bytes <= model_.hardware().scratchpad_bytes / 4;
}

Division Divider::divide() {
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

void Divider::ban(BufferId buffer) {
  for (Residents& choice : choices_) choice.erase(buffer);
}

void Divider::correct(const GroupPlan& group, const Residents& residents) {
  const auto& [first, end] = group.layers;
  std::optional<Estimate>& estimate =
      estimates_[{first, end, residency_.present_in(group.layers, residents)}];
  if (estimate) estimate->cycles = group.cycles;
}

}  // namespace systolix
