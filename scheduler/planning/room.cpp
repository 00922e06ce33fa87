#include "scheduler/planning/room.h"

#include <algorithm>

#include "scheduler/planning/allocator.h"

namespace systolix {
namespace {

class Fitter {
 public:
  Fitter(Room room, const Hardware& hardware) : room_(std::move(room)), hardware_(hardware) {}

  // The rolling buffers join the residents at the bottom; the other areas start from the top.
  std::optional<Fit> fit(const Areas& bytes, bool loads_block, bool stores_block) && {
    const std::optional<Interval> rolling = take(bytes.rolling, {}, false);
    if (!rolling) return std::nullopt;
    room_.read.push_back(*rolling);
    room_.written.push_back(*rolling);

    const std::optional<Interval> loaded =
        take(bytes.loaded, loads_block ? std::vector<Interval>{} : room_.written, true);
    if (!loaded) return std::nullopt;
    room_.read.push_back(*loaded);

    // A bank for both areas would be written by a load and by the layers.
    std::vector<Interval> avoided = stores_block ? std::vector<Interval>{} : room_.read;
    if (!loads_block) avoided.push_back(*loaded);
    const std::optional<Interval> stored = take(bytes.stored, std::move(avoided), true);
    if (!stored) return std::nullopt;
    return Fit{{loaded->begin, stored->begin, rolling->begin}, loads_block, stores_block};
  }

 private:
  // Stays out of every bank that holds a byte of `avoided`.
  std::optional<Interval> take(int64_t bytes, std::vector<Interval> avoided, bool from_top) {
    if (bytes == 0) return Interval{};
    std::erase_if(avoided, [](Interval interval) { return interval.empty(); });
    for (Interval& interval : avoided) {
      interval = {interval.begin - interval.begin % hardware_.bank_bytes,
                  round_up(interval.end, hardware_.bank_bytes)};
    }
    avoided.insert(avoided.end(), room_.taken.begin(), room_.taken.end());
    std::vector<Interval> gaps = gaps_between(std::move(avoided), {0, hardware_.scratchpad_bytes});
    if (from_top) std::ranges::reverse(gaps);
    const auto gap =
        std::ranges::find_if(gaps, [&](Interval each) { return each.size() >= bytes; });
    if (gap == gaps.end()) return std::nullopt;
    const int64_t address = from_top ? gap->end - bytes : gap->begin;
    return room_.taken.emplace_back(Interval{address, address + bytes});
  }

  Room room_;
  const Hardware& hardware_;
};

}  // namespace

std::optional<Fit> fit_areas(const Areas& bytes, const Room& room, const Hardware& hardware) {
  for (const auto& [loads_block, stores_block] :
       {std::pair{false, false}, {false, true}, {true, false}, {true, true}}) {
    if (auto fit = Fitter(room, hardware).fit(bytes, loads_block, stores_block)) return fit;
  }
  return std::nullopt;
}

Areas RoomHistory::place(const Areas& bytes, const Room& room) {
  constexpr size_t kLength = 8;
  const auto append = [](std::vector<Interval>& to, const std::vector<Interval>& more) {
    to.insert(to.end(), more.begin(), more.end());
  };
  Fit fit = fit_areas(bytes, room, hardware_).value();
  Room wider = room;
  for (const Room& earlier : recent_) {
    if (bytes.loaded + bytes.stored == 0) break;
    append(wider.taken, earlier.taken);
    append(wider.read, earlier.read);
    append(wider.written, earlier.written);
    const std::optional<Fit> apart = Fitter(wider, hardware_).fit(bytes, false, false);
    if (!apart) break;
    fit = *apart;
  }

  const Areas& at = fit.addresses;
  const Interval loaded{at.loaded, at.loaded + bytes.loaded};
  const Interval stored{at.stored, at.stored + bytes.stored};
  const Interval rolling{at.rolling, at.rolling + bytes.rolling};
  Room& used = recent_.emplace_front(room);
  append(used.taken, {loaded, stored, rolling});
  append(used.read, {loaded, rolling});
  append(used.written, {stored, rolling});
  if (recent_.size() > kLength) recent_.pop_back();
  return at;
}

}  // namespace systolix
