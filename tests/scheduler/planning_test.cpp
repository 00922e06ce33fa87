// The planner's parts, on plain numbers.
#include <random>

#include "core/isa/target_file.h"
#include "scheduler/planning/allocator.h"
#include "scheduler/planning/room.h"
#include "scheduler/planning/search.h"
#include "scheduler/planning/staging.h"
#include "tests/support/test.h"

namespace systolix {
namespace {

std::vector<isa::Transfer> transfers_of(const Staging& staging, int64_t offset) {
  std::vector<isa::Transfer> transfers;
  staging.emit(isa::Region::kScratch, offset, 0,
               [&](const isa::Transfer& transfer) { transfers.push_back(transfer); });
  return transfers;
}

const Hardware kFourBanks{.scratchpad_bytes = 4096, .bank_bytes = 1024};

// With residents at the bottom, which the layers read and write.
Room room_beside(int64_t resident_bytes) {
  const Banks banks = banks_of({0, resident_bytes}, kFourBanks);
  return {Gaps({resident_bytes, kFourBanks.scratchpad_bytes}), banks, banks};
}

}  // namespace

TEST_CASE("allocations share memory only when their lives do not meet", "[scheduler]") {
  CHECK(allocate(std::vector<Allocation>{{10, {0, 2}}, {30, {1, 3}}, {20, {2, 4}}, {30, {3, 4}}}) ==
        std::vector<int64_t>{30, 0, 30, 0});

  std::mt19937 random(1);
  std::vector<Allocation> all(200);
  for (Allocation& each : all) {
    const auto born = static_cast<int64_t>(random() % 50);
    each = {static_cast<int64_t>(1 + random() % 100),
            {born, born + 1 + static_cast<int64_t>(random() % 9)}};
  }
  const std::vector<int64_t> offsets = allocate(all);
  int clashes = 0;
  for (size_t i = 0; i < all.size(); ++i) {
    for (size_t j = 0; j < i; ++j) {
      const Interval bytes{offsets[i], offsets[i] + all[i].bytes};
      if (all[i].life.overlaps(all[j].life) &&
          bytes.overlaps({offsets[j], offsets[j] + all[j].bytes}))
        ++clashes;
    }
  }
  CHECK(clashes == 0);
}

TEST_CASE("each allocation gets the lowest address that is free for its life", "[scheduler]") {
  std::mt19937 random(2);
  const auto below = [&](int64_t limit) { return static_cast<int64_t>(random() % limit); };
  std::vector<Allocation> all(300);
  int64_t urgency = 0;
  for (Allocation& each : all) {
    const int64_t born = below(100);
    each = {1 + below(6), {born, born + 1 + below(1 + below(60))}, --urgency};
  }
  std::vector<int64_t> lowest;
  for (const Allocation& next : all) {
    const auto is_taken = [&](int64_t address) {
      for (size_t i = 0; i < lowest.size(); ++i) {
        const Interval bytes{lowest[i], lowest[i] + all[i].bytes};
        if (all[i].life.overlaps(next.life) && bytes.overlaps({address, address + next.bytes}))
          return true;
      }
      return false;
    };
    int64_t address = 0;
    while (is_taken(address)) ++address;
    lowest.push_back(address);
  }
  CHECK(allocate(all) == lowest);
}

TEST_CASE("transfers get banks of their own where there is room", "[scheduler]") {
  const Areas bytes{.loaded = 100, .stored = 100};
  const auto blocked_beside = [&](int64_t resident_bytes) {
    return RoomSurvey(room_beside(resident_bytes), kFourBanks).try_areas(bytes);
  };
  CHECK(blocked_beside(2048) == Blocked{});
  CHECK(blocked_beside(2049) == Blocked{.stores = true});
  CHECK(!blocked_beside(3900));

  const Areas at = RoomHistory(kFourBanks).place(bytes, room_beside(2048), {});
  CHECK(at.loaded == 4096 - 100);
  CHECK(at.stored == 3072 - 100);
}

TEST_CASE("two rooms agree only if each trial has the same answer in both", "[scheduler]") {
  const Room room = room_beside(1000);
  RoomSurvey survey(room, kFourBanks);
  CHECK(!survey.try_areas({.rolling = 3500}));
  CHECK(survey.try_areas({.loaded = 100, .stored = 100}));
  const std::vector<RoomSurvey::Trial> trials = survey.take_trials();
  CHECK(RoomSurvey(room_beside(2048), kFourBanks).agrees_with(trials));
  CHECK(!RoomSurvey(room_beside(2049), kFourBanks).agrees_with(trials));
  CHECK(!RoomSurvey(room_beside(500), kFourBanks).agrees_with(trials));
}

TEST_CASE("a cascade avoids the areas and the dead residents of the one before", "[scheduler]") {
  RoomHistory history(kFourBanks);
  Room room{Gaps({0, 4000})};
  CHECK(history.place({.loaded = 100}, room, {{4000, 4096}}).loaded == 3900);
  room.free.release({4000, 4096});
  CHECK(history.place({.loaded = 50}, room, {}).loaded == 3850);
}

TEST_CASE("gaps give the same answers as a map of every byte", "[scheduler]") {
  constexpr int64_t kBytes = 400;
  std::mt19937 random(3);
  const auto below = [&](int64_t limit) { return static_cast<int64_t>(random() % limit); };
  const auto any_bytes = [&](int64_t longest) {
    const int64_t begin = below(kBytes);
    return Interval{begin, std::min(begin + below(longest), kBytes)};
  };
  Gaps gaps({0, kBytes});
  std::string map(kBytes, '.');
  for (int round = 0; round < 2000; ++round) {
    const Interval changed = any_bytes(round % 50 == 0 ? 100 : 8);
    const bool takes = below(2) == 0;
    (gaps.*(takes ? &Gaps::take : &Gaps::release))(changed);
    map.replace(changed.begin, changed.size(), changed.size(), takes ? '#' : '.');
    REQUIRE(gaps.total_bytes() == std::ranges::count(map, '.'));

    const Interval within = any_bytes(kBytes);
    const int64_t count = 1 + below(12);
    const std::string part = map.substr(within.begin, within.size()), wanted(count, '.');
    const auto bytes_at = [&](size_t index) -> std::optional<Interval> {
      if (index == std::string::npos) return std::nullopt;
      const int64_t begin = within.begin + static_cast<int64_t>(index);
      return Interval{begin, begin + count};
    };
    REQUIRE(gaps.find(count, within, From::kBottom) == bytes_at(part.find(wanted)));
    REQUIRE(gaps.find(count, within, From::kTop) == bytes_at(part.rfind(wanted)));
  }
}

TEST_CASE("a load takes small gaps along, and a store leaves them alone", "[scheduler]") {
  const Hardware hardware = load_target().hardware;
  const View slice{0, 0, {4, 5, 24}, {160, 32, 1}};

  const auto loads =
      transfers_of(Staging(slice, slice.extent, isa::TransferOp::kLoad, hardware), 8);
  REQUIRE(loads.size() == 1);
  CHECK(std::tuple(loads[0].offset, loads[0].length, loads[0].rows) == std::tuple(8, 632, 1));

  const auto stores =
      transfers_of(Staging(slice, slice.extent, isa::TransferOp::kStore, hardware), 8);
  REQUIRE(stores.size() == 1);
  CHECK(std::tuple(stores[0].length, stores[0].rows, stores[0].row_stride) ==
        std::tuple(24, 20, 32));
}

TEST_CASE("an axis that runs backwards is transferred forwards", "[scheduler]") {
  const View flipped{0, 300, {4, 1, 10}, {-100, 0, 1}};
  const Staging staging(flipped, flipped.extent, isa::TransferOp::kLoad, load_target().hardware);
  const isa::Transfer load = transfers_of(staging, flipped.offset).at(0);
  CHECK(std::tuple(load.offset, load.row_stride, load.rows) == std::tuple(0, 100, 4));
  const Placed placed = staging.placed(1000, whole(flipped.extent));
  CHECK(placed.at(0, 0, 0) == 1030);
  CHECK(placed.at(3, 0, 9) == 1009);
}

TEST_CASE("more rows than a transfer can count take several", "[scheduler]") {
  const View column{0, 0, {70000, 1, 1}, {100, 0, 1}};
  const auto stores = transfers_of(
      Staging(column, column.extent, isa::TransferOp::kStore, load_target().hardware), 0);
  REQUIRE(stores.size() == 2);
  CHECK(stores[0].rows + stores[1].rows == 70000);
  CHECK(stores[1].offset == int64_t{100} * stores[0].rows);
  CHECK(stores[1].address == stores[0].rows);
}

TEST_CASE("channels are cut into whole vectors while they exceed one", "[scheduler]") {
  CHECK(cut_sizes(40, 16) == std::vector<int64_t>{40, 32, 16, 10, 8, 7, 5, 4, 3, 2, 1});
}

}  // namespace systolix
