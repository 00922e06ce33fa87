// The part of the scratchpad that resident tensors leave to a cascade.
#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "scheduler/planning/gaps.h"
#include "scheduler/planning/plan.h"

namespace systolix {

using Banks = uint32_t;  // a set, with a bit for each

// Those that hold some of the bytes.
Banks banks_of(Interval bytes, const Hardware& hardware);

struct Room {
  Gaps free;
  Banks read = 0;  // by the cascade's layers
  Banks written = 0;
};

// Which transfers share a bank's port with the layers, and so cannot run beside them.
struct Blocked {
  bool loads = false;
  bool stores = false;

  bool operator==(const Blocked&) const = default;
};

// A search sees its room only through try_areas, which records each question and its answer. If
// another room gives the same answers, the search would find the same plan there.
class RoomSurvey {
 public:
  struct Trial {
    Areas bytes;
    std::optional<Blocked> answer;
  };

  RoomSurvey(const Room& room, const Hardware& hardware) : room_(room), hardware_(hardware) {}

  // Nothing if the areas do not fit.
  std::optional<Blocked> try_areas(const Areas& bytes);

  std::vector<Trial> take_trials() { return std::move(trials_); }

  // Whether this room gives the answers that another one gave.
  bool agrees_with(const std::vector<Trial>& trials) const;

 private:
  const Room& room_;
  const Hardware& hardware_;
  std::vector<Trial> trials_;
};

// What some cascades take of the scratchpad.
struct Usage {
  std::vector<Interval> bytes;
  Banks read = 0;
  Banks written = 0;
};

// Places one cascade after another. Where there is room, a cascade's areas stay clear of what the
// last few cascades use, so that its loads can start while those still run.
class RoomHistory {
 public:
  explicit RoomHistory(const Hardware& hardware) : hardware_(hardware) {}

  // Gives the addresses of the areas, which must fit the room. `dying` are the bytes of the
  // residents whose lives end in this cascade: later rooms have them free, but should avoid them.
  Areas place(const Areas& bytes, const Room& room, std::vector<Interval> dying);

 private:
  const Hardware& hardware_;
  std::deque<Usage> recent_;  // the latest first
};

}  // namespace systolix
