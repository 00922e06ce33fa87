#include "scheduler/planning/room.h"

#include <algorithm>
#include <functional>

#include "scheduler/planning/allocator.h"

namespace systolix {
namespace {

// Takes the lowest or highest free bytes outside the avoided banks.
std::optional<Interval> take_area(Room& room, int64_t bytes, Banks avoided, bool from_top,
                                  const Hardware& hardware) {
  if (bytes == 0) return Interval{};
  std::optional<Interval> area;
  for (const Interval gap : room.free) {
    if (gap.size() < bytes) continue;
    int64_t begin = gap.begin;
    for (int64_t bank = begin / hardware.bank_bytes; bank * hardware.bank_bytes < gap.end; ++bank) {
      const int64_t end = std::min(gap.end, (bank + 1) * hardware.bank_bytes);
      if ((avoided >> bank & 1) != 0) begin = end;
      if (end - begin < bytes) continue;
      area = from_top ? Interval{end - bytes, end} : area.value_or(Interval{begin, begin + bytes});
    }
  }
  if (area) room.take(*area);
  return area;
}

// The rolling buffers join the residents at the bottom; the other areas start from the top.
std::optional<Fit> fit_one_way(const Areas& bytes, Room room, bool loads_block, bool stores_block,
                               const Hardware& hardware) {
  const std::optional<Interval> rolling = take_area(room, bytes.rolling, 0, false, hardware);
  if (!rolling) return std::nullopt;
  room.read |= banks_of(*rolling, hardware);
  room.written |= banks_of(*rolling, hardware);

  const std::optional<Interval> loaded =
      take_area(room, bytes.loaded, loads_block ? 0 : room.written, true, hardware);
  if (!loaded) return std::nullopt;

  // A bank for both areas would be written by a load and by the layers, and read by the layers and
  // by a store.
  Banks avoided = stores_block ? 0 : room.read;
  if (!loads_block || !stores_block) avoided |= banks_of(*loaded, hardware);
  const std::optional<Interval> stored = take_area(room, bytes.stored, avoided, true, hardware);
  if (!stored) return std::nullopt;
  return Fit{{loaded->begin, stored->begin, rolling->begin}, loads_block, stores_block};
}

}  // namespace

Banks banks_of(Interval bytes, const Hardware& hardware) {
  if (bytes.empty()) return 0;
  const auto below = [](int64_t bank) { return (Banks{1} << bank) - 1; };
  return below(ceil_div(bytes.end, hardware.bank_bytes)) &
         ~below(bytes.begin / hardware.bank_bytes);
}

int64_t Room::bytes() const {
  int64_t total = 0;
  for (const Interval gap : free) total += gap.size();
  return total;
}

void Room::take(Interval bytes) {
  if (bytes.empty()) return;
  for (auto gap = free.begin(); gap != free.end(); ++gap) {
    if (!gap->overlaps(bytes)) continue;
    const Interval below{gap->begin, bytes.begin}, above{bytes.end, gap->end};
    *gap = above.empty() ? below : above;
    if (!below.empty() && !above.empty()) gap = free.insert(gap, below);
  }
  std::erase_if(free, std::mem_fn(&Interval::empty));
}

std::optional<Fit> fit_areas(const Areas& bytes, const Room& room, const Hardware& hardware) {
  if (bytes.loaded + bytes.stored + bytes.rolling > room.bytes()) return std::nullopt;
  for (const auto& [loads_block, stores_block] :
       {std::pair{false, false}, {false, true}, {true, false}, {true, true}}) {
    if (auto fit = fit_one_way(bytes, room, loads_block, stores_block, hardware)) return fit;
  }
  return std::nullopt;
}

Areas RoomHistory::place(const Areas& bytes, const Room& room) {
  constexpr size_t kLength = 8;
  Fit fit = fit_areas(bytes, room, hardware_).value();
  Room wider = room;
  for (const Room& earlier : recent_) {
    if (bytes.loaded + bytes.stored == 0) break;
    for (const Interval used : gaps_between(earlier.free, {0, hardware_.scratchpad_bytes})) {
      wider.take(used);
    }
    wider.read |= earlier.read;
    wider.written |= earlier.written;
    const std::optional<Fit> apart = fit_one_way(bytes, wider, false, false, hardware_);
    if (!apart) break;
    fit = *apart;
  }

  const Areas& at = fit.addresses;
  const Interval loaded{at.loaded, at.loaded + bytes.loaded};
  const Interval stored{at.stored, at.stored + bytes.stored};
  const Interval rolling{at.rolling, at.rolling + bytes.rolling};
  Room& used = recent_.emplace_front(room);
  for (const Interval area : {loaded, stored, rolling}) used.take(area);
  used.read |= banks_of(loaded, hardware_) | banks_of(rolling, hardware_);
  used.written |= banks_of(stored, hardware_) | banks_of(rolling, hardware_);
  if (recent_.size() > kLength) recent_.pop_back();
  return at;
}

}  // namespace systolix
