#include "scheduler/planning/planner.h"

#include <algorithm>
#include <bit>

#include "scheduler/heuristics.h"
#include "scheduler/planning/allocator.h"
#include "scheduler/planning/divider.h"
#include "scheduler/planning/search.h"

namespace systolix {
namespace {

// The most bytes that any cascade in a range needs. Two overlapping ranges whose length is a power
// of two cover any other, and those are worked out ahead.
class PeakBytes {
 public:
  explicit PeakBytes(const std::vector<Estimate>& cascades) : peaks_(1) {
    for (const Estimate& cascade : cascades) peaks_[0].push_back(cascade.bytes);
    for (size_t half = 1; 2 * half <= cascades.size(); half *= 2) {
      std::vector<int64_t> longer(peaks_.back().size() - half);
      for (size_t i = 0; i < longer.size(); ++i) {
        longer[i] = std::max(peaks_.back()[i], peaks_.back()[i + half]);
      }
      peaks_.push_back(std::move(longer));
    }
  }

  int64_t within(Interval range) const {
    const auto level = std::bit_width<uint64_t>(range.size()) - 1;
    return std::max(peaks_[level][range.begin], peaks_[level][range.end - (int64_t{1} << level)]);
  }

 private:
  std::vector<std::vector<int64_t>> peaks_;  // by the logarithm of the length, and the beginning
};

class SegmentPlanner {
 public:
  SegmentPlanner(CostModel& model, const std::vector<Interval>& lives, Interval layers)
      : model_(model),
        hardware_(model.hardware()),
        residency_(model.network(), lives, layers, hardware_),
        divider_(model, residency_, layers) {}

  // The divider assumes that residents pack without gaps, and real addresses may leave less room.
  // If a cascade then does not fit, one resident is banned. If it only gets slower, its estimate is
  // corrected. Either way the segment is divided again.
  SegmentPlan run() {
    Attempt best{{}, INT64_MAX, {}};
    for (int round = 0; round < heuristics::kPlacementRounds || best.cycles == INT64_MAX; ++round) {
      const Division division = divider_.divide();
      int64_t hoped = 0;
      for (const Estimate& cascade : division.cascades) hoped += cascade.cycles;
      const int64_t good_enough = hoped + heuristics::kPlacementTolerance.of(hoped);
      if (best.cycles <= good_enough) break;

      Attempt attempt = place(division, Order::kLargestFirst);
      if (attempt.cycles > good_enough) {
        Attempt other = place(division, Order::kMostCrowdedFirst);
        if (other.cycles < attempt.cycles) attempt = std::move(other);
      }
      if (attempt.cycles <= good_enough) return std::move(attempt.plan);

      if (attempt.misfit) {
        divider_.ban(residency_.most_burdensome(*attempt.misfit, division.residents));
      }
      for (size_t i = 0; i < attempt.plan.cascades.size(); ++i) {
        divider_.correct(division.cascades[i], attempt.plan.cascades[i].cycles);
      }
      if (attempt.cycles < best.cycles) best = std::move(attempt);
    }
    return std::move(best.plan);
  }

 private:
  // The order in which residents get their addresses. Each takes the lowest that is free, so those
  // that go first lie close together, and later ones may leave gaps. kMostCrowdedFirst starts with
  // the residents of the fullest cascades, which can least afford a gap.
  enum class Order : uint8_t { kLargestFirst, kMostCrowdedFirst };

  struct Attempt {
    SegmentPlan plan;
    int64_t cycles = 0;
    std::optional<Interval> misfit;  // the layers of a cascade that does not fit
  };

  Addresses allocate_residents(const Division& division, Order order) const {
    const auto cascade_at = [&](int64_t layer) {
      const auto end_of = [](const Estimate& cascade) { return cascade.layers.end; };
      return std::ranges::upper_bound(division.cascades, layer, {}, end_of) -
             division.cascades.begin();
    };
    std::vector<Allocation> allocations;
    for (const BufferId buffer : division.residents) {
      const Interval& life = residency_.life_of(buffer);
      allocations.push_back(
          {residency_.bytes_of(buffer), {cascade_at(life.begin), cascade_at(life.end - 1) + 1}});
    }
    if (order == Order::kMostCrowdedFirst) {
      const PeakBytes peak(division.cascades);
      for (Allocation& allocation : allocations) allocation.urgency = peak.within(allocation.life);
    }
    const std::vector<int64_t> offsets = allocate(allocations);
    Addresses addresses;
    for (const BufferId buffer : division.residents)
      addresses.emplace_hint(addresses.end(), buffer, offsets[addresses.size()]);
    return addresses;
  }

  // Gives the residents their addresses, and searches each cascade again in the room they leave.
  Attempt place(const Division& division, Order order) {
    Attempt attempt;
    SegmentPlan& plan = attempt.plan;
    plan.residents = allocate_residents(division, order);
    const auto bytes_of = [&](BufferId buffer) {
      const int64_t address = plan.residents.at(buffer);
      return Interval{address, address + residency_.bytes_of(buffer)};
    };

    RoomHistory history(hardware_);
    Room room{Gaps({0, hardware_.scratchpad_bytes})};
    for (const Estimate& estimate : division.cascades) {
      const Interval layers = estimate.layers;
      std::vector<Interval> dying;
      for (const BufferId buffer : residency_.resident_operands(layers, division.residents)) {
        const Interval bytes = bytes_of(buffer);
        if (bytes.end > hardware_.scratchpad_bytes) return {{}, INT64_MAX, layers};
        room.free.take(bytes);
        if (residency_.life_of(buffer).end <= layers.end) dying.push_back(bytes);
      }
      room.read = room.written = 0;
      residency_.mark_banks(room, layers, plan.residents);

      RoomSurvey survey(room, hardware_);
      auto cascade = search_cascade(layers, plan.residents, survey, residency_, model_);
      if (!cascade) return {{}, INT64_MAX, layers};
      cascade->addresses = history.place(cascade->bytes, room, dying);
      attempt.cycles += cascade->cycles;
      plan.cascades.push_back(std::move(*cascade));
      for (const Interval bytes : dying) room.free.release(bytes);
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
