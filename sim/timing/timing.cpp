#include "sim/timing/timing.h"

#include <algorithm>
#include <array>

#include "core/support/error.h"
#include "sim/timing/compute_engine.h"
#include "sim/timing/transfer_engine.h"
#include "sim/timing/weight_engine.h"

namespace systolix {
namespace timing {
namespace {

// The model does not step through cycles. Each engine works out its times as far ahead as it can,
// until it needs a burst that the bus has not granted. Then the earliest waiting request is
// granted, and the engines go on. That is the RTL's order: any request that is not known yet
// depends on this burst or a later one, and so cannot come before it.
class Machine {
 public:
  Machine(const Streams& streams, const Target& target)
      : bus_(target),
        weights_(streams.weights, target.hardware),
        transfers_(streams.transfers, target.hardware),
        compute_(streams.computes, target.hardware),
        queues_{&weights_.queue(), &transfers_.queue(), &compute_.queue()} {}

  SegmentTiming run() {
    do {
      compute_.advance(weights_, bus_, tokens_);
      transfers_.advance(tokens_);
    } while (grant_next());

    Cycle idle = std::max(bus_.idle_from(), tokens_.computes.after_all() + 1);
    for (const InstructionQueue* queue : queues_) idle = std::max(idle, queue->idle_from());
    if (!is_known(idle)) {
      throw RunError(
          "deadlock",
          fmt::format("the program never ends: its engines stop at weight fetch {}, "
                      "transfer {} and compute instruction {}",
                      queues_[0]->current(), queues_[1]->current(), queues_[2]->current()));
    }
    return summarize(idle + kInterruptDelay);
  }

 private:
  static constexpr int kInterruptDelay = 2;

  // sx_burst_arbiter's choice.
  bool grant_next() {
    const Cycle read_slot = bus_.next_read_grant();
    const Cycle weights = std::max(weights_.request(bus_), read_slot);
    const Cycle transfer = std::max(transfers_.request(),
                                    transfers_.is_storing() ? bus_.next_write_grant() : read_slot);
    InstructionQueue* queue = nullptr;
    Cycle fetch = kUnknown;
    for (InstructionQueue* candidate : queues_) {
      const Cycle cycle = std::max(candidate->request(), read_slot);
      if (cycle < fetch) std::tie(fetch, queue) = std::pair(cycle, candidate);
    }

    if (queue != nullptr && fetch <= std::min(weights, transfer)) {
      queue->grant(fetch, bus_);
    } else if (!is_known(std::min(weights, transfer))) {
      return false;
    } else if (weights < transfer || (weights == transfer && !transfers_next_)) {
      weights_.grant(weights, bus_);
      transfers_next_ = true;
    } else {
      transfers_.grant(transfer, bus_, tokens_);
      transfers_next_ = false;
    }
    return true;
  }

  SegmentTiming summarize(Cycle cycles) {
    SegmentTiming timing{.counters = {},
                         .computes = std::move(compute_.splits()),
                         .spans = {std::move(weights_.spans()), std::move(transfers_.spans()),
                                   std::move(compute_.spans())}};
    CycleSplit sum;
    for (const CycleSplit& split : timing.computes) sum += split;
    if (!timing.computes.empty()) timing.computes.back().other += cycles - sum.total();
    timing.counters = {.cycles = cycles,
                       .array_cycles = sum.array,
                       .vector_cycles = sum.vector,
                       .weight_stalls = sum.weight_stalls,
                       .activation_stalls = sum.activation_stalls,
                       .load_beats = bus_.read_beats(),
                       .store_beats = bus_.write_beats()};
    return timing;
  }

  Bus bus_;
  Tokens tokens_;
  WeightEngine weights_;
  TransferEngine transfers_;
  ComputeEngine compute_;
  std::array<InstructionQueue*, 3> queues_;  // by priority
  bool transfers_next_ = false;
};

}  // namespace
}  // namespace timing

CycleSplit& CycleSplit::operator+=(const CycleSplit& more) {
  array += more.array;
  vector += more.vector;
  weight_stalls += more.weight_stalls;
  activation_stalls += more.activation_stalls;
  other += more.other;
  return *this;
}

SegmentTiming estimate_streams(const Streams& streams, const Target& target) {
  return timing::Machine(streams, target).run();
}

Timing estimate(const Program& program) {
  Timing timing;
  timing.layers.resize(program.layers.size());
  for (const Segment* segment : program.segments()) {
    const SegmentTiming& part = timing.segments.emplace_back(
        estimate_streams(decode_streams(program, *segment), program.target));
    timing.cycles += part.counters.cycles;
    timing.dram_bytes +=
        (part.counters.load_beats + part.counters.store_beats) * program.target.hardware.bus_bytes;
    for (size_t i = 0; i < part.computes.size(); ++i) {
      timing.split += part.computes[i];
      timing.layers.at(segment->compute_layers[i]) += part.computes[i];
    }
  }
  timing.split.other += timing.cycles - timing.split.total();  // segments that compute nothing
  return timing;
}

ProgramSpans spans_of(const Timing& timing) {
  ProgramSpans all;
  int64_t start = 0;
  for (const SegmentTiming& segment : timing.segments) {
    InstructionSpans& spans = all.emplace_back(segment.spans);
    for (std::vector<CycleSpan>* stream : {&spans.weights, &spans.transfers, &spans.computes}) {
      for (CycleSpan& span : *stream) span = {start + span.start, start + span.end};
    }
    start += segment.counters.cycles;
  }
  return all;
}

}  // namespace systolix
