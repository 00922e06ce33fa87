// sx_weight_engine.
#pragma once

#include <algorithm>
#include <deque>
#include <span>

#include "sim/timing/instruction_queue.h"
#include "sim/timing/spans.h"

namespace systolix::timing {

// A limit on the beats that have been granted but not yet used. It tells from which cycle one more
// burst of the longest kind stays within the limit.
class Credit {
 public:
  Credit(int64_t beats, const Hardware& hardware) : lead_beats_(beats - hardware.max_burst) {}

  // `granted` must not fall from one call to the next.
  Cycle from(int64_t granted) {
    const int64_t needed = granted - lead_beats_;
    if (freed_.back().beats < needed) return kUnknown;
    while (freed_.front().beats < needed) freed_.pop_front();
    return freed_.front().from;
  }

  void free(int64_t beats, Cycle from) {
    Freed& freed = freed_.emplace_back();
    freed.beats = beats;
    freed.from = from;
  }

 private:
  struct Freed {
    int64_t beats = 0;
    Cycle from = 0;
  };

  int64_t lead_beats_;  // how far grants may run ahead of what is freed
  std::deque<Freed> freed_{Freed{}};
};

class WeightEngine {
 public:
  WeightEngine(std::span<const isa::WeightFetch> fetches, const Hardware& hardware)
      : fetches_(fetches),
        queue_(fetches.size(), isa::WeightFetch::kBytes, hardware),
        splitter_(hardware),
        ring_(hardware.weight_buffer_bytes / hardware.bus_bytes, hardware),
        near_(int64_t{isa::kReadsInFlight} * hardware.max_burst, hardware) {}

  InstructionQueue& queue() { return queue_; }
  std::vector<CycleSpan>& spans() { return spans_; }

  Cycle request(const Bus& bus) {
    const Cycle offer =
        (splitter_.done() ? queue_.fresh() : granted_at_) + BurstSplitter::kOfferDelay;
    return std::max(
        {offer, ring_.from(granted_), std::min(near_.from(granted_), bus.uncrowded_from())});
  }

  void grant(Cycle cycle, Bus& bus) {
    if (splitter_.done()) {
      const isa::WeightFetch& fetch = fetches_[queue_.current()];
      splitter_.start(fetch.offset, fetch.length);
      spans_.push_back({queue_.fresh(), kUnknown});
    }
    const int64_t beats = splitter_.take();
    bursts_.push_back({granted_, granted_ + beats, bus.read(cycle, beats)});
    granted_ += beats;
    granted_at_ = cycle;
    spans_.back().end = cycle;
    if (splitter_.done()) queue_.release(cycle);
  }

  bool has_granted(int64_t beats) const { return beats <= granted_; }

  // When the stream's first `beats` have arrived. `beats` must not fall between calls.
  Cycle arrival(int64_t beats, const Bus& bus) {
    if (!has_granted(beats)) return kUnknown;
    while (bursts_.front().beats_after < beats) bursts_.pop_front();
    return bus.arrival(bursts_.front().slot, beats - bursts_.front().beats_before);
  }

  // The stream's first `beats` have been read by the end of `cycle`.
  void free(int64_t beats, Cycle cycle) {
    ring_.free(beats, cycle + 1);
    near_.free(beats, cycle + 1);
  }

 private:
  struct Burst {
    int64_t beats_before = 0;
    int64_t beats_after = 0;
    Bus::Slot slot;
  };

  std::span<const isa::WeightFetch> fetches_;
  InstructionQueue queue_;
  std::vector<CycleSpan> spans_;
  BurstSplitter splitter_;
  Credit ring_;
  Credit near_;  // beyond this lead, fetches give way to other reads
  int64_t granted_ = 0;
  Cycle granted_at_ = 0;
  std::deque<Burst> bursts_;
};

}  // namespace systolix::timing
