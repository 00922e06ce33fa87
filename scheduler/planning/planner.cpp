#include "scheduler/planning/planner.h"

#include <algorithm>

#include "core/support/error.h"
#include "scheduler/planning/allocator.h"
#include "scheduler/planning/divider.h"
#include "scheduler/planning/search.h"

namespace systolix {
namespace {

class SegmentPlanner {
 public:
  SegmentPlanner(CostModel& model, const std::vector<Interval>& lives, Interval layers)
      : model_(model),
        hardware_(model.hardware()),
        residency_(model.network(), lives, layers, hardware_),
        divider_(model, residency_, layers) {}

  // Dividing takes residents to pack perfectly. Where their real addresses leave a cascade too
  // little room, one of them is banned; where they only slow it down, its estimate is corrected.
  // Then the division is made again.
  SegmentPlan run() {
    constexpr int kRounds = 4;
    Attempt best{{}, INT64_MAX, {}};
    for (int round = 0; round < kRounds || best.cycles == INT64_MAX; ++round) {
      const Division division = divider_.divide();
      int64_t hoped = 0;
      for (const Estimate& estimate : division.estimates) hoped += estimate.cycles;
      const int64_t good_enough = hoped + hoped / 1000;
      if (best.cycles <= good_enough) break;

      Attempt attempt = place(division, false);
      if (attempt.cycles > good_enough) {
        Attempt other = place(division, true);
        if (other.cycles < attempt.cycles) attempt = std::move(other);
      }
      if (attempt.cycles <= good_enough) return std::move(attempt.plan);

      if (!attempt.in_the_way.empty()) divider_.ban(residency_.most_burdensome(attempt.in_the_way));
      for (const CascadePlan& cascade : attempt.plan.cascades)
        divider_.correct(cascade, division.residents);
      if (attempt.cycles < best.cycles) best = std::move(attempt);
    }
    return std::move(best.plan);
  }

 private:
  struct Attempt {
    SegmentPlan plan;
    int64_t cycles = 0;
    std::vector<BufferId> in_the_way;  // the residents around a cascade that does not fit
  };

  Addresses allocate_residents(const Division& division, bool crowded_first) const {
    const auto cascade_at = [&](int64_t layer) {
      return std::ranges::upper_bound(division.cascades, layer, {}, &Interval::end) -
             division.cascades.begin();
    };
    std::vector<Allocation> allocations;
    for (const BufferId buffer : division.residents) {
      const Interval& life = residency_.life_of(buffer);
      Allocation& allocation = allocations.emplace_back(Allocation{
          residency_.bytes_of(buffer), {cascade_at(life.begin), cascade_at(life.end - 1) + 1}});
      for (int64_t cascade = allocation.life.begin; crowded_first && cascade < allocation.life.end;
           ++cascade) {
        allocation.urgency = std::max(allocation.urgency, division.estimates[cascade].bytes);
      }
    }
    const std::vector<int64_t> offsets = allocate(allocations);
    Addresses addresses;
    for (const BufferId buffer : division.residents)
      addresses.emplace(buffer, offsets[addresses.size()]);
    return addresses;
  }

  Attempt place(const Division& division, bool crowded_first) {
    Attempt attempt;
    SegmentPlan& plan = attempt.plan;
    plan.residents = allocate_residents(division, crowded_first);
    RoomHistory history(hardware_);
    for (const Interval layers : division.cascades) {
      std::vector<BufferId> present = residency_.present_in(layers, division.residents);
      const std::optional<Room> room = residency_.room_for(layers, present, plan.residents);
      std::optional<CascadePlan> cascade =
          room ? search_cascade(layers, present, *room, residency_, model_) : std::nullopt;
      if (!cascade) {
        SYSTOLIX_CHECK(!present.empty());
        return {{}, INT64_MAX, std::move(present)};
      }
      cascade->addresses = history.place(cascade->bytes, room.value());
      attempt.cycles += cascade->cycles;
      plan.cascades.push_back(std::move(*cascade));
    }
    return attempt;
  }

  CostModel& model_;
  const Hardware& hardware_;
  Residency residency_;
  Divider divider_;
};

}  // namespace

std::vector<SegmentPlan> plan_segments(const Network& network, const Target& target) {
  CostModel model(network, target);
  const std::vector<Interval> lives = buffer_lives(network);
  std::vector<SegmentPlan> segments;
  for (const Interval layers : segments_of(network)) {
    segments.push_back(SegmentPlanner(model, lives, layers).run());
  }
  return segments;
}

}  // namespace systolix
