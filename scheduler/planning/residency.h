// Which tensors may stay whole on chip between the cascades of a segment.
#pragma once

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "scheduler/network.h"
#include "scheduler/planning/room.h"

namespace systolix {

using Residents = std::vector<BufferId>;  // in ascending order, each once

void sort_as_set(std::vector<BufferId>& buffers);

inline bool is_among(BufferId buffer, const Residents& residents) {
  return std::ranges::binary_search(residents, buffer);
}

class Residency {
 public:
  // `lives` is buffer_lives(network), and `layers` are the segment's.
  Residency(const Network& network, const std::vector<Interval>& lives, Interval layers,
            const Hardware& hardware);

  const Interval& life_of(BufferId buffer) const { return lives_[buffer]; }
  int64_t bytes_of(BufferId buffer) const {
    return padded(network_.buffers[buffer].bytes, hardware_);
  }

  // The buffers that can be residents, since nothing outside the segment sees them, ascending.
  const std::vector<BufferId>& candidates() const { return candidates_; }

  // The candidate whose life begins at the layer, if there is one.
  std::optional<BufferId> born_at(int64_t layer) const;

  // Whether a cascade of these layers would hold the buffer only a few rows at a time.
  bool rolls_in(BufferId buffer, Interval layers) const {
    return layers.size() > 1 && lies_within(buffer, layers);
  }

  // The residents that a cascade of these layers reads or writes whole, in ascending order.
  std::vector<BufferId> resident_operands(Interval layers, const Residents& residents) const;

  // Adds to `room` the banks in which these layers read and write the residents.
  void mark_banks(Room& room, Interval layers, const Addresses& residents) const;

  // Whether everything alive at the layer can stay on chip with ample room to spare.
  bool is_roomy(int64_t layer) const { return is_roomy_[layer - layers_.begin]; }

  // Of the residents that are alive during some of these layers, the one that is most in the way.
  BufferId most_burdensome(Interval layers, const Residents& residents) const;

  // Residents save transfers, but take room from chunks and stripes. These are the distinct sets of
  // them for ever smaller budgets of bytes. Every set has the tensors that are alive only while
  // all live tensors fit heuristics::kRoomyShare of the scratchpad.
  std::vector<Residents> choices() const;

 private:
  bool lies_within(BufferId buffer, Interval layers) const {
    return is_private(network_.buffers[buffer]) && layers.contains(lives_[buffer]);
  }

  // Sorts the buffer that takes the most bytes for the most layers first.
  std::pair<int64_t, BufferId> burden_order(BufferId buffer) const {
    return {-bytes_of(buffer) * lives_[buffer].size(), buffer};
  }

  Residents within_budget(int64_t budget) const;

  const Network& network_;
  const std::vector<Interval>& lives_;
  Interval layers_;
  const Hardware& hardware_;
  std::vector<BufferId> candidates_;
  std::vector<std::vector<BufferId>> last_used_;  // the candidates whose lives end with each layer
  std::vector<bool> is_roomy_;
  Residents always_resident_;  // the candidates that live only at roomy layers
};

}  // namespace systolix
