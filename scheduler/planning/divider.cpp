#include "scheduler/planning/divider.h"

#include <algorithm>

#include "core/support/error.h"
#include "scheduler/planning/search.h"

namespace systolix {

constexpr int64_t kLongestCascade = 12;

std::optional<Estimate> Divider::estimate_of(Interval layers, const Residents& residents) {
  const std::vector<BufferId> present = residency_.present_in(layers, residents);
  const auto [entry, is_new] = estimates_.try_emplace({layers.begin, layers.end, present});
  if (!is_new) return entry->second;
  Addresses addresses;
  int64_t top = 0;
  for (const BufferId buffer : present)
    addresses[buffer] = std::exchange(top, top + residency_.bytes_of(buffer));
  const std::optional<Room> room = residency_.room_for(layers, present, addresses);
  if (!room) return std::nullopt;
  if (const auto cascade = search_cascade(layers, present, *room, residency_, model_)) {
    const auto& [loaded, stored, rolling] = cascade->bytes;
    entry->second = {cascade->cycles, top + loaded + stored + rolling};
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
    return !residents.contains(buffer) && residency_.life_of(buffer).size() <= kLongestCascade;
  });
}

// Tries each cascade that ends at `end`, after the cheapest way to reach its first layer.
void Divider::improve(Prefix& best, int64_t end, size_t choice, const Prefixes& prefixes) {
  const Residents& residents = choices_[choice];
  const int64_t longest = residency_.is_roomy(end - 1) ? 1 : kLongestCascade;
  int64_t least = 0;
  for (int64_t first = end - 1; first >= std::max(end - longest, layers_.begin); --first) {
    if (first + 1 < end && !spills_at(first + 1, residents)) break;
    least += model_.least_cycles(first);
    const int64_t before = prefixes[first - layers_.begin][choice].cycles;
    // A search is slow, and is not worth the last fraction of a percent.
    if (before == INT64_MAX || before + least + least / 256 >= best.cycles) continue;
    const std::optional<Estimate> cascade = estimate_of({first, end}, residents);
    if (cascade && before + cascade->cycles < best.cycles) {
      best = {before + cascade->cycles, first, choice, *cascade};
    }
  }
}

Division Divider::divide() {
  Prefixes prefixes{std::vector(choices_.size(), Prefix{0, 0, 0, {}})};
  for (int64_t end = layers_.begin + 1; end <= layers_.end; ++end) {
    std::map<std::vector<BufferId>, Prefix> best;  // by the residents that cross the cut
    std::vector<Prefix*> best_of;                  // each choice
    for (size_t choice = 0; choice < choices_.size(); ++choice) {
      best_of.push_back(&best[crossing(end, choices_[choice])]);
      improve(*best_of.back(), end, choice, prefixes);
    }
    std::vector<Prefix>& at_end = prefixes.emplace_back();
    for (const Prefix* prefix : best_of) at_end.push_back(*prefix);
  }

  Division division;
  size_t choice = 0;
  for (int64_t end = layers_.end; end > layers_.begin; end = division.cascades.back().begin) {
    const Prefix& prefix = prefixes[end - layers_.begin][choice];
    SYSTOLIX_CHECK(prefix.cycles != INT64_MAX);
    choice = prefix.choice;
    division.estimates.push_back(prefix.cascade);
    const Interval cascade = division.cascades.emplace_back(Interval{prefix.first, end});
    for (const BufferId buffer : residency_.present_in(cascade, choices_[choice])) {
      division.residents.insert(buffer);
    }
  }
  std::ranges::reverse(division.cascades);
  std::ranges::reverse(division.estimates);
  return division;
}

void Divider::ban(BufferId buffer) {
  for (Residents& choice : choices_) choice.erase(buffer);
}

void Divider::correct(const CascadePlan& cascade, const Residents& residents) {
  const auto& [first, end] = cascade.layers;
  std::optional<Estimate>& estimate =
      estimates_[{first, end, residency_.present_in(cascade.layers, residents)}];
  if (estimate) estimate->cycles = cascade.cycles;
}

}  // namespace systolix
