// The part of the scratchpad that resident tensors leave to a cascade.
#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "scheduler/planning/plan.h"

namespace systolix {

using Banks = uint32_t;  // a set, with a bit for each

// Those that hold some of the bytes.
Banks banks_of(Interval bytes, const Hardware& hardware);

struct Room {
  std::vector<Interval> free;  // in ascending order
  Banks read = 0;              // by the cascade's layers
  Banks written = 0;

  int64_t bytes() const;
  void take(Interval bytes);
  void release(Interval bytes);  // none of which are free

  // Gives up the bytes that `other` does not have free, and the banks that it uses.
  void avoid(const Room& other);
};

struct Fit {
  Areas addresses;
  // Whether those transfers share a bank's port with the layers, and so cannot run beside them.
  bool loads_block = false;
  bool stores_block = false;
};

std::optional<Fit> fit_areas(const Areas& bytes, const Room& room, const Hardware& hardware);

// Places one cascade after another. Where there is room, a cascade's areas stay clear of what the
// last few cascades use, so that its loads can start while those still run.
class RoomHistory {
 public:
  explicit RoomHistory(const Hardware& hardware) : hardware_(hardware) {}

  // The areas must fit the room.
  Areas place(const Areas& bytes, const Room& room);

 private:
  const Hardware& hardware_;
  std::deque<Room> recent_;  // with each cascade's own areas, the latest first
};

}  // namespace systolix
