#include "scheduler/planning/residency.h"

#include <algorithm>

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

BufferId Residency::most_burdensome(const std::vector<BufferId>& buffers) const {
  return *std::ranges::max_element(
      buffers, {}, [&](BufferId buffer) { return bytes_of(buffer) * lives_[buffer].size(); });
}

Residents Residency::within_budget(int64_t bytes) const {
  Residents residents = candidates_;
  std::erase_if(residents, [&](BufferId buffer) { return bytes_of(buffer) > bytes; });
  for (int64_t layer = layers_.begin; layer < layers_.end; ++layer) {
    std::vector<BufferId> present = present_in({layer, layer + 1}, residents);
    int64_t total = 0;
    for (const BufferId buffer : present) total += bytes_of(buffer);
    while (total > bytes) {
      const BufferId victim = most_burdensome(present);
      total -= bytes_of(victim);
      residents.erase(victim);
      std::erase(present, victim);
    }
  }
  return residents;
}

std::vector<Residents> Residency::choices() const {
  std::vector<Residents> choices;
  for (const int64_t sixteenths : {16, 12, 8, 5, 2, 0}) {
    Residents residents = within_budget(hardware_.scratchpad_bytes * sixteenths / 16);
    if (choices.empty() || residents != choices.back()) choices.push_back(std::move(residents));
  }
  return choices;
}

}  // namespace systolix
