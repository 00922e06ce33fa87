// The part of the scratchpad that resident tensors leave to a group.
#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "scheduler/planning/plan.h"

namespace systolix {

struct Room {
  std::vector<Interval> taken;
  std::vector<Interval> read;  // of those, what the group's layers read and write
  std::vector<Interval> written;
};

struct Fit {
  Areas addresses;
  // Whether those transfers share a bank's port with the layers, and so cannot run beside them.
  bool loads_block = false;
  bool stores_block = false;
};

std::optional<Fit> fit_areas(const Areas& bytes, const Room& room, const Hardware& hardware);

// Places one group after another. Where there is room, a group's areas stay clear of what the last
// few groups use, so that its loads can start while those still run.
class RoomHistory {
 public:
  explicit RoomHistory(const Hardware& hardware) : hardware_(hardware) {}

  // The areas must fit the room.
  Areas place(const Areas& bytes, const Room& room);

 private:
  const Hardware& hardware_;
  std::deque<Room> recent_;  // with each group's own areas, the latest first
};

}  // namespace systolix
