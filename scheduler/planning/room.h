// The part of the scratchpad that resident tensors leave to a group.
#pragma once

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

}  // namespace systolix
