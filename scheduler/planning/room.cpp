#include "scheduler/planning/room.h"

#include <algorithm>

#include "scheduler/heuristics.h"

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

  // The layers write the stored area, so in a bank with the loaded area they would block the loads.
  // They read the loaded area, so they would block the stores too.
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
  const auto first = std::ranges::upper_bound(free, bytes.begin, {}, &Interval::end);
  const auto end = std::ranges::lower_bound(free, bytes.end, {}, &Interval::begin);
  if (first == end) return;
  const Interval below{first->begin, bytes.begin}, above{bytes.end, end[-1].end};
  auto next = free.erase(first, end);
  if (!above.empty()) next = free.insert(next, above);
  if (!below.empty()) free.insert(next, below);
}

void Room::release(Interval bytes) {
  const auto first = std::ranges::lower_bound(free, bytes.begin, {}, &Interval::end);
  const auto end = std::ranges::upper_bound(free, bytes.end, {}, &Interval::begin);
  if (first != end) bytes = {std::min(bytes.begin, first->begin), std::max(bytes.end, end[-1].end)};
  free.insert(free.erase(first, end), bytes);
}

void Room::avoid(const Room& other) {
  std::vector<Interval> common;
  auto ours = free.cbegin(), theirs = other.free.cbegin();
  while (ours != free.cend() && theirs != other.free.cend()) {
    const Interval both{std::max(ours->begin, theirs->begin), std::min(ours->end, theirs->end)};
    if (!both.empty()) common.push_back(both);
    ++(ours->end < theirs->end ? ours : theirs);
  }
  free = std::move(common);
  read |= other.read;
  written |= other.written;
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
  Fit fit = fit_areas(bytes, room, hardware_).value();
  Room wider = room;
  for (const Room& earlier : recent_) {
    if (bytes.loaded + bytes.stored == 0) break;
    wider.avoid(earlier);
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
  if (std::ssize(recent_) > heuristics::kCascadesAvoided) recent_.pop_back();
  return at;
}

}  // namespace systolix
