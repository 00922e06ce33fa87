#include "scheduler/planning/divider.h"

#include <algorithm>

#include "core/support/error.h"
#include "scheduler/heuristics.h"
#include "scheduler/planning/search.h"

namespace systolix {

using heuristics::kLongestCascade;

std::optional<Estimate> Divider::search(Interval layers, const std::vector<BufferId>& operands,
                                        const LiveResidents& present) {
  const int64_t scratchpad_bytes = model_.hardware().scratchpad_bytes;
  if (present.bytes() > scratchpad_bytes) return std::nullopt;
  Addresses addresses;
  for (const BufferId buffer : operands) addresses[buffer] = present.address_of(buffer);
  Room room{Gaps({present.bytes(), scratchpad_bytes})};
  residency_.mark_banks(room, layers, addresses);
  RoomSurvey survey(room, model_.hardware());

  // An earlier search of these layers serves again if the same operands were resident then, and its
  // trials get the same answers in this room.
  auto found = std::ranges::find_if(searches_, [&](const Search& earlier) {
    return earlier.layers == layers && earlier.operands == operands &&
           survey.agrees_with(earlier.trials);
  });
  if (found == searches_.end()) {
    const auto cascade = search_cascade(layers, addresses, survey, residency_, model_);
    found = searches_.insert(found, {layers, operands, survey.take_trials()});
    if (cascade) {
      found->cycles = cascade->cycles;
      found->bytes = cascade->bytes.loaded + cascade->bytes.stored + cascade->bytes.rolling;
    }
  }
  if (!found->cycles) return std::nullopt;
  return Estimate{layers, present.fingerprint(), *found->cycles, present.bytes() + found->bytes};
}

std::optional<Estimate> Divider::estimate_of(Interval layers, const Residents& residents,
                                             LiveResidents& live) {
  // Operands whose lives end inside the cascade take room from it too.
  const std::vector<BufferId> operands = residency_.resident_operands(layers, residents);
  const auto for_each_dying = [&](void (LiveResidents::*change)(BufferId)) {
    for (const BufferId buffer : operands) {
      if (residency_.life_of(buffer).end <= layers.end) (live.*change)(buffer);
    }
  };
  for_each_dying(&LiveResidents::add);
  const auto [entry, is_new] =
      known_[layers.end - 1 - layers_.begin].try_emplace({layers.begin, live.fingerprint()});
  if (is_new) entry->second = search(layers, operands, live);
  for_each_dying(&LiveResidents::remove);
  return entry->second;
}

// Moves `live` from the cut before the layer to the cut after it.
void Divider::pass_layer(int64_t layer, const Residents& residents, LiveResidents& live) const {
  for (const BufferId buffer : residency_.resident_operands({layer, layer + 1}, residents)) {
    if (residency_.life_of(buffer).begin == layer) live.add(buffer);
    if (residency_.life_of(buffer).end == layer + 1) live.remove(buffer);
  }
}

// Whether a tensor that could roll across the cut would otherwise go to external memory. Only then
// can it pay to join the layers on both sides.
bool Divider::spills_at(int64_t cut, const Residents& residents) const {
  for (int64_t layer = cut - 1; layer >= std::max(cut - kLongestCascade, layers_.begin); --layer) {
    const std::optional<BufferId> buffer = residency_.born_at(layer);
    if (!buffer) continue;
    const Interval& life = residency_.life_of(*buffer);
    if (life.end > cut && life.size() <= kLongestCascade && !is_among(*buffer, residents))
      return true;
  }
  return false;
}

// Tries each cascade that ends at the cut `end`, after the cheapest way to reach its first layer.
void Divider::improve(Prefix& best, int64_t end, size_t choice, LiveResidents& live,
                      const Prefixes& prefixes) {
  const Residents& residents = choices_[choice];
  const int64_t longest = residency_.is_roomy(end - 1) ? 1 : kLongestCascade;
  int64_t least = 0;
  for (int64_t first = end - 1; first >= std::max(end - longest, layers_.begin); --first) {
    if (first + 1 < end && !spills_at(first + 1, residents)) break;
    least += model_.least_cycles(first);
    const int64_t before = prefixes[first - layers_.begin][choice].cycles;
    if (before == INT64_MAX ||
        before + least + heuristics::kLeastGainWorthSearching.of(least) >= best.cycles) {
      continue;
    }
    const std::optional<Estimate> cascade = estimate_of({first, end}, residents, live);
    if (cascade && before + cascade->cycles < best.cycles) {
      best = {before + cascade->cycles, choice, *cascade};
    }
  }
}

Division Divider::divide() {
  Prefixes prefixes{std::vector(choices_.size(), Prefix{0, 0, {}})};
  std::vector<LiveResidents> live(choices_.size(), LiveResidents(residency_));
  for (int64_t end = layers_.begin + 1; end <= layers_.end; ++end) {
    searches_.clear();
    std::map<uint64_t, Prefix> best;  // choices with the same live residents share one
    for (size_t choice = 0; choice < choices_.size(); ++choice) {
      pass_layer(end - 1, choices_[choice], live[choice]);
      improve(best[live[choice].fingerprint()], end, choice, live[choice], prefixes);
    }
    std::vector<Prefix>& at_end = prefixes.emplace_back();
    at_end.reserve(live.size());
    for (const LiveResidents& each : live) at_end.push_back(best[each.fingerprint()]);
  }
  return trace_back(prefixes);
}

Division Divider::trace_back(const Prefixes& prefixes) const {
  Division division;
  size_t choice = 0;
  for (int64_t end = layers_.end; end > layers_.begin;) {
    const Prefix& prefix = prefixes[end - layers_.begin][choice];
    SYSTOLIX_CHECK(prefix.cycles != INT64_MAX);
    choice = prefix.choice;
    division.cascades.push_back(prefix.last);
    for (const BufferId buffer : residency_.resident_operands(prefix.last.layers, choices_[choice]))
      division.residents.push_back(buffer);
    end = prefix.last.layers.begin;
  }
  std::ranges::reverse(division.cascades);
  sort_as_set(division.residents);
  return division;
}

void Divider::ban(BufferId buffer) {
  for (Residents& choice : choices_) std::erase(choice, buffer);
}

void Divider::correct(const Estimate& cascade, int64_t cycles) {
  Known& known = known_[cascade.layers.end - 1 - layers_.begin];
  known.at({cascade.layers.begin, cascade.residents}).value().cycles = cycles;
}

}  // namespace systolix
