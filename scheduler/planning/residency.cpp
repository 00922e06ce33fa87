#include "scheduler/planning/residency.h"

#include <algorithm>
#include <bit>
#include <set>

#include "core/support/error.h"
#include "scheduler/heuristics.h"

namespace systolix {

void sort_as_set(std::vector<BufferId>& buffers) {
  std::ranges::sort(buffers);
  buffers.erase(std::unique(buffers.begin(), buffers.end()), buffers.end());
}

Residency::Residency(const Network& network, const std::vector<Interval>& lives, Interval layers,
                     const Hardware& hardware)
    : network_(network),
      lives_(lives),
      layers_(layers),
      hardware_(hardware),
      last_used_(layers.size()) {
  int64_t live_bytes = 0;
  int64_t last_crowded = -1;
  for (int64_t layer = layers.begin; layer < layers.end; ++layer) {
    if (const std::optional<BufferId> buffer = born_at(layer)) {
      candidates_.push_back(*buffer);
      last_used_[lives[*buffer].end - 1 - layers.begin].push_back(*buffer);
      live_bytes += bytes_of(*buffer);
    }
    is_roomy_.push_back(live_bytes <= heuristics::kRoomyShare.of(hardware.scratchpad_bytes));
    if (!is_roomy_.back()) last_crowded = layer;
    for (const BufferId buffer : last_used_[layer - layers.begin]) {
      live_bytes -= bytes_of(buffer);
      if (lives[buffer].begin > last_crowded) always_resident_.push_back(buffer);
    }
  }
  sort_as_set(candidates_);
  sort_as_set(always_resident_);
}

std::optional<BufferId> Residency::born_at(int64_t layer) const {
  const BufferId buffer = network_.layers[layer]->output.buffer;
  const bool is_born = lives_[buffer].begin == layer && lies_within(buffer, layers_);
  return is_born ? std::optional(buffer) : std::nullopt;
}

std::vector<BufferId> Residency::resident_operands(Interval layers,
                                                   const Residents& residents) const {
  std::vector<BufferId> buffers;
  for (int64_t i = layers.begin; i < layers.end; ++i) {
    const Layer& layer = *network_.layers[i];
    for (size_t operand = 0; operand < layer.operand_count(); ++operand) {
      const BufferId buffer = layer.operand(operand).buffer;
      if (!rolls_in(buffer, layers) && is_among(buffer, residents)) buffers.push_back(buffer);
    }
  }
  sort_as_set(buffers);
  return buffers;
}

void Residency::mark_banks(Room& room, Interval layers, const Addresses& residents) const {
  const auto banks = [&](const View& view) -> Banks {
    const auto resident = residents.find(view.buffer);
    if (resident == residents.end()) return 0;
    return banks_of({resident->second, resident->second + bytes_of(view.buffer)}, hardware_);
  };
  for (int64_t i = layers.begin; i < layers.end; ++i) {
    for (const View& input : network_.layers[i]->inputs) room.read |= banks(input);
    room.written |= banks(network_.layers[i]->output);
  }
}

BufferId Residency::most_burdensome(Interval layers, const Residents& residents) const {
  std::vector<BufferId> alive = residents;
  std::erase_if(alive, [&](BufferId buffer) { return !lives_[buffer].overlaps(layers); });
  SYSTOLIX_CHECK(!alive.empty(), "layer {} does not fit an empty scratchpad", layers.begin);
  return std::ranges::min(alive, {}, [&](BufferId buffer) { return burden_order(buffer); });
}

// Walks the layers, and evicts the most burdensome tensor whenever the live ones exceed the budget.
Residents Residency::within_budget(int64_t budget) const {
  Residents residents = always_resident_;
  std::set<std::pair<int64_t, BufferId>> alive;
  int64_t live_bytes = 0;
  for (int64_t layer = layers_.begin; layer < layers_.end; ++layer) {
    if (const auto buffer = born_at(layer); buffer && bytes_of(*buffer) <= budget) {
      alive.insert(burden_order(*buffer));
      live_bytes += bytes_of(*buffer);
    }
    while (live_bytes > budget) live_bytes -= bytes_of(alive.extract(alive.begin()).value().second);
    for (const BufferId buffer : last_used_[layer - layers_.begin]) {
      if (alive.erase(burden_order(buffer)) == 0) continue;
      live_bytes -= bytes_of(buffer);
      residents.push_back(buffer);
    }
  }
  sort_as_set(residents);
  return residents;
}

std::vector<Residents> Residency::choices() const {
  if (always_resident_.size() == candidates_.size()) return {always_resident_};
  std::vector<Residents> choices;
  const auto add = [&](int64_t budget) {
    Residents residents = within_budget(budget);
    if (choices.empty() || residents != choices.back()) choices.push_back(std::move(residents));
  };
  // The budgets are powers of two and a point between each two. They do not depend on the
  // scratchpad's size, so a larger scratchpad only adds choices.
  const int64_t all = hardware_.scratchpad_bytes;
  add(all);
  for (auto power = static_cast<int64_t>(std::bit_floor<uint64_t>(all));
       power > heuristics::kSmallestBudget.of(all); power /= 2) {
    if (const int64_t between = heuristics::kBudgetBetweenPowers.of(power); between < all) {
      add(between);
    }
    add(power);
  }
  add(0);
  return choices;
}

}  // namespace systolix
