#include "scheduler/planning/room.h"

#include <algorithm>
#include <bit>

#include "scheduler/heuristics.h"

namespace systolix {
namespace {

// Lays one cascade's areas into a room, clear of what `others` use. The room is left as it is.
class Layout {
 public:
  Layout(const Room& room, const Usage& others, const Hardware& hardware)
      : room_(room), others_(others), hardware_(hardware) {}

  // The addresses, with no more transfers blocked than `allowed`. The rolling buffers join the
  // residents at the bottom; the other areas start from the top.
  std::optional<Areas> arrange(const Areas& bytes, Blocked allowed) && {
    if (!find(rolling_, bytes.rolling, 0, From::kBottom)) return std::nullopt;
    const Banks read = room_.read | others_.read | banks_of(rolling_, hardware_);
    const Banks written = room_.written | others_.written | banks_of(rolling_, hardware_);
    if (!find(loaded_, bytes.loaded, allowed.loads ? 0 : written, From::kTop)) return std::nullopt;

    // The layers write the stored area, so in a bank with the loaded area they would block the
    // loads. They read the loaded area, so they would block the stores too.
    Banks avoided = allowed.stores ? 0 : read;
    if (!allowed.loads || !allowed.stores) avoided |= banks_of(loaded_, hardware_);
    if (!find(stored_, bytes.stored, avoided, From::kTop)) return std::nullopt;
    return Areas{loaded_.begin, stored_.begin, rolling_.begin};
  }

 private:
  // Finds the lowest or the highest `count` free bytes that avoid these banks and the other areas.
  bool find(Interval& area, int64_t count, Banks avoided, From from) const {
    if (count == 0) return true;
    Interval within{0, hardware_.scratchpad_bytes};
    while (const std::optional<Interval> free = room_.free.find(count, within, from)) {
      const std::optional<Interval> obstacle = obstacle_in(*free, avoided);
      if (!obstacle) {
        area = *free;
        return true;
      }
      within =
          from == From::kTop ? Interval{0, obstacle->begin} : Interval{obstacle->end, within.end};
    }
    return false;
  }

  std::optional<Interval> obstacle_in(Interval bytes, Banks avoided) const {
    if (const Banks met = avoided == 0 ? 0 : avoided & banks_of(bytes, hardware_)) {
      const int64_t begin = int64_t{std::countr_zero(met)} * hardware_.bank_bytes;
      return Interval{begin, begin + hardware_.bank_bytes};
    }
    for (const Interval area : {rolling_, loaded_}) {
      if (area.overlaps(bytes)) return area;
    }
    for (const Interval used : others_.bytes) {
      if (used.overlaps(bytes)) return used;
    }
    return std::nullopt;
  }

  const Room& room_;
  const Usage& others_;
  const Hardware& hardware_;
  Interval rolling_, loaded_, stored_;
};

// Which transfers must share a bank with the layers, at the least. Nothing if the areas do not fit.
std::optional<Blocked> least_blocked(const Areas& bytes, const Room& room,
                                     const Hardware& hardware) {
  if (bytes.loaded + bytes.stored + bytes.rolling > room.free.total_bytes()) return std::nullopt;
  for (const Blocked allowed :
       {Blocked{false, false}, {false, true}, {true, false}, {true, true}}) {
    if (Layout(room, {}, hardware).arrange(bytes, allowed)) return allowed;
  }
  return std::nullopt;
}

}  // namespace

Banks banks_of(Interval bytes, const Hardware& hardware) {
  if (bytes.empty()) return 0;
  const auto below = [](int64_t bank) { return (Banks{1} << bank) - 1; };
  return below(ceil_div(bytes.end, hardware.bank_bytes)) &
         ~below(bytes.begin / hardware.bank_bytes);
}

std::optional<Blocked> RoomSurvey::try_areas(const Areas& bytes) {
  return trials_.emplace_back(Trial{bytes, least_blocked(bytes, room_, hardware_)}).answer;
}

bool RoomSurvey::agrees_with(const std::vector<Trial>& trials) const {
  return std::ranges::all_of(trials, [&](const Trial& trial) {
    return least_blocked(trial.bytes, room_, hardware_) == trial.answer;
  });
}

Areas RoomHistory::place(const Areas& bytes, const Room& room, std::vector<Interval> dying) {
  const Blocked blocked = least_blocked(bytes, room, hardware_).value();
  Areas at = Layout(room, {}, hardware_).arrange(bytes, blocked).value();
  Usage avoided;
  for (const Usage& earlier : recent_) {
    if (bytes.loaded + bytes.stored == 0) break;
    avoided.bytes.insert(avoided.bytes.end(), earlier.bytes.begin(), earlier.bytes.end());
    avoided.read |= earlier.read;
    avoided.written |= earlier.written;
    const std::optional<Areas> apart = Layout(room, avoided, hardware_).arrange(bytes, {});
    if (!apart) break;
    at = *apart;
  }

  const Interval loaded{at.loaded, at.loaded + bytes.loaded};
  const Interval stored{at.stored, at.stored + bytes.stored};
  const Interval rolling{at.rolling, at.rolling + bytes.rolling};
  Usage& used = recent_.emplace_front(Usage{std::move(dying), room.read, room.written});
  used.bytes.insert(used.bytes.end(), {loaded, stored, rolling});
  used.read |= banks_of(loaded, hardware_) | banks_of(rolling, hardware_);
  used.written |= banks_of(stored, hardware_) | banks_of(rolling, hardware_);
  if (std::ssize(recent_) > heuristics::kCascadesAvoided) recent_.pop_back();
  return at;
}

}  // namespace systolix
