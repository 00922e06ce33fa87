#include "scheduler/planning/residency.h"

#include <algorithm>
#include <bit>

namespace systolix {

Residency::Residency(const Network& network, const std::vector<Interval>& lives, Interval layers,
                     const Hardware& hardware)
    : network_(network),
      lives_(lives),
      layers_(layers),
      hardware_(hardware),
      alive_(layers.size()) {
  for (int64_t i = layers.begin; i < layers.end; ++i) {
    const BufferId buffer = network.layers[i]->output.buffer;
    if (!lies_within(buffer, layers) || !candidates_.insert(buffer).second) continue;
    for (int64_t layer = i; layer < lives[buffer].end; ++layer) {
      alive_[layer - layers.begin].push_back(buffer);
    }
  }
  unobtrusive_ = candidates_;
  for (const std::vector<BufferId>& alive : alive_) {
    is_roomy_.push_back(total_bytes(alive) <= hardware.scratchpad_bytes / 4);
    if (is_roomy_.back()) continue;
    for (const BufferId buffer : alive) unobtrusive_.erase(buffer);
  }
}

int64_t Residency::total_bytes(const std::vector<BufferId>& buffers) const {
  int64_t total = 0;
  for (const BufferId buffer : buffers) total += bytes_of(buffer);
  return total;
}

std::vector<BufferId> Residency::present_in(Interval layers, const Residents& residents) const {
  std::vector<BufferId> present;
  for (int64_t i = layers.begin; i < layers.end; ++i) {
    for (const BufferId buffer : alive_[i - layers_.begin]) {
      const bool is_new = i == layers.begin || lives_[buffer].begin == i;
      if (is_new && residents.contains(buffer) && !rolls_in(buffer, layers))
        present.push_back(buffer);
    }
  }
  std::ranges::sort(present);
  return present;
}

std::optional<Room> Residency::room_for(Interval layers, const std::vector<BufferId>& present,
                                        const Addresses& addresses) const {
  Room room{{{0, hardware_.scratchpad_bytes}}};
  for (const BufferId buffer : present) {
    const int64_t address = addresses.at(buffer);
    const Interval bytes{address, address + bytes_of(buffer)};
    if (bytes.end > hardware_.scratchpad_bytes) return std::nullopt;
    room.take(bytes);
    const Banks banks = banks_of(bytes, hardware_);
    for (int64_t i = layers.begin; i < layers.end; ++i) {
      const Layer& layer = *network_.layers[i];
      if (layer.output.buffer == buffer) room.written |= banks;
      if (std::ranges::count(layer.inputs, buffer, &View::buffer) > 0) room.read |= banks;
    }
  }
  return room;
}

BufferId Residency::most_burdensome(const std::vector<BufferId>& buffers) const {
  return *std::ranges::max_element(
      buffers, {}, [&](BufferId buffer) { return bytes_of(buffer) * lives_[buffer].size(); });
}

Residents Residency::within_budget(int64_t bytes) const {
  Residents residents = candidates_;
  std::erase_if(residents, [&](BufferId buffer) { return bytes_of(buffer) > bytes; });
  for (int64_t layer = layers_.begin; layer < layers_.end; ++layer) {
    std::vector<BufferId> present = present_in({layer, layer + 1}, residents);
    for (int64_t total = total_bytes(present); total > bytes;) {
      const BufferId victim = most_burdensome(present);
      total -= bytes_of(victim);
      residents.erase(victim);
      std::erase(present, victim);
    }
  }
  residents.insert(unobtrusive_.begin(), unobtrusive_.end());
  return residents;
}

std::vector<Residents> Residency::choices() const {
  if (unobtrusive_ == candidates_) return {candidates_};
  std::vector<Residents> choices;
  const auto add = [&](int64_t bytes) {
    Residents residents = within_budget(bytes);
    if (choices.empty() || residents != choices.back()) choices.push_back(std::move(residents));
  };
  // The smaller budgets do not depend on the scratchpad's size, so a larger one only adds choices.
  const int64_t all = hardware_.scratchpad_bytes;
  add(all);
  for (auto power = static_cast<int64_t>(std::bit_floor<uint64_t>(all)); power > all / 16;
       power /= 2) {
    if (power * 3 / 2 < all) add(power * 3 / 2);
    add(power);
  }
  add(0);
  return choices;
}

}  // namespace systolix
