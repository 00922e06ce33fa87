// Which tensors may stay whole on chip between the cascades of a segment.
#pragma once

#include <optional>
#include <set>
#include <vector>

#include "scheduler/network.h"
#include "scheduler/planning/room.h"

namespace systolix {

using Residents = std::set<BufferId>;

class Residency {
 public:
  // `lives` is buffer_lives(network), and `layers` are the segment's.
  Residency(const Network& network, const std::vector<Interval>& lives, Interval layers,
            const Hardware& hardware);

  const Interval& life_of(BufferId buffer) const { return lives_[buffer]; }
  int64_t bytes_of(BufferId buffer) const {
    return padded(network_.buffers[buffer].bytes, hardware_);
  }

  // Whether a cascade of these layers would hold the buffer only a few rows at a time.
  bool rolls_in(BufferId buffer, Interval layers) const {
    return layers.size() > 1 && lies_within(buffer, layers);
  }

  // Those of the residents that take room from a cascade of these layers, in ascending order.
  std::vector<BufferId> present_in(Interval layers, const Residents& residents) const;

  // Nothing if a resident lies beyond the scratchpad.
  std::optional<Room> room_for(Interval layers, const std::vector<BufferId>& present,
                               const Addresses& addresses) const;

  // Whether everything alive at the layer can stay on chip with ample room to spare.
  bool is_roomy(int64_t layer) const { return is_roomy_[layer - layers_.begin]; }

  // Of some buffers, the one that is most in the way.
  BufferId most_burdensome(const std::vector<BufferId>& buffers) const;

  // Residents save transfers, but take room from chunks and stripes. These are distinct choices for
  // ever smaller shares of the scratchpad, down to none. All keep what lives only where it is
  // roomy.
  std::vector<Residents> choices() const;

  // The buffers that nothing outside the segment sees.
  const Residents& candidates() const { return candidates_; }

 private:
  bool lies_within(BufferId buffer, Interval layers) const {
    return is_private(network_.buffers[buffer]) && lives_[buffer].begin >= layers.begin &&
           lives_[buffer].end <= layers.end;
  }
  int64_t total_bytes(const std::vector<BufferId>& buffers) const;
  Residents within_budget(int64_t bytes) const;

  const Network& network_;
  const std::vector<Interval>& lives_;
  Interval layers_;
  const Hardware& hardware_;
  Residents candidates_;
  std::vector<std::vector<BufferId>> alive_;  // the candidates at each layer
  std::vector<bool> is_roomy_;
  Residents unobtrusive_;  // the candidates that meet only roomy layers
};

}  // namespace systolix
