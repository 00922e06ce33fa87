// sx_sequencer, with the occupancy of sx_weight_loader, sx_streamer and the lane registers.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "core/isa/pass_rows.h"
#include "core/isa/register_use.h"
#include "sim/timing/timing.h"
#include "sim/timing/weight_engine.h"

namespace systolix::timing {

class ComputeEngine {
 public:
  ComputeEngine(std::span<const isa::Compute> computes, const Hardware& hardware)
      : computes_(computes),
        hardware_(hardware),
        queue_(computes.size(), isa::Compute::kBytes, hardware),
        splits_(computes.size()) {}

  InstructionQueue& queue() { return queue_; }
  std::vector<CycleSpan>& spans() { return spans_; }
  std::vector<CycleSplit>& splits() { return splits_; }

  // Runs every pass whose times are known.
  void advance(WeightEngine& weights, const Bus& bus, Tokens& tokens) {
    while (true) {
      if (group_ == 0 && tap_ == 0 && !await_instruction(tokens)) return;
      if (!is_known(prepared_) && !prepare(weights, bus)) return;
      if (!is_known(unblocked_)) return;
      start(tokens);
    }
  }

 private:
  // A counter changes one cycle after its pulse, and is compared in the cycle after that.
  static constexpr int kCompareDelay = 2;

  const isa::Compute& current() const { return computes_[queue_.current()]; }

  bool await_instruction(const Tokens& tokens) {
    settled_ = queue_.fresh();
    if (!is_known(settled_)) return false;
    const isa::Compute& compute = current();
    unblocked_ = std::max({settled_, tokens.loads.after(load_tokens_ + compute.load_tokens),
                           tokens.stores.after(store_tokens_ + compute.store_tokens),
                           tokens.computes.after(queue_.current() - compute.overlap)}) +
                 kCompareDelay;
    if (compute.uses_registers) unblocked_ = std::max(unblocked_, registers_ready_);
    return true;
  }

  bool prepare(WeightEngine& weights, const Bus& bus) {
    if (!weights.has_granted(awaited_)) return false;
    const PassRows rows = pass_rows(current(), group_, tap_);
    const int64_t beats = rows.stream_bytes(hardware_) / hardware_.bus_bytes;
    awaited_ = claimed_ + beats;
    Cycle cycle = std::max(settled_ + isa::kPrepareDelay, loader_ready_);
    if (beats > 0) cycle = std::max(cycle, weights.arrival(awaited_, bus) + kCompareDelay);
    if (rows.entries) cycle = std::max(cycle, unblocked_);
    if (!is_known(cycle)) return false;

    prepared_ = cycle + isa::kPrepareLead;
    loader_ready_ = cycle + rows.load_cycles(hardware_);
    claimed_ = awaited_;
    if (beats > 0) weights.free(claimed_, loader_ready_);
    return true;
  }

  void start(Tokens& tokens) {
    const isa::Compute& compute = current();
    const bool first_pass = group_ == 0 && tap_ == 0;
    const Cycle cycle = std::max(
        {prepared_, unblocked_, streamer_ready_ + (first_pass && hardware_.pack_dsp ? 1 : 0)});
    const int64_t steps = int64_t{compute.count_y} * compute.count_x;

    CycleSplit& split = splits_[queue_.current()];
    const Cycle stalled = std::max(streamer_ready_, first_pass ? settled_ + kCompareDelay : 0);
    const Cycle has_tokens = std::max(stalled, unblocked_);
    split.other += stalled - streamer_ready_;
    split.activation_stalls += has_tokens - stalled;
    split.weight_stalls += cycle - has_tokens;
    (uses_array(compute.op) ? split.array : split.vector) += steps;

    if (first_pass) spans_.push_back({cycle, kUnknown});
    settled_ = cycle;
    prepared_ = kUnknown;
    streamer_ready_ = cycle + steps;
    if (compute.total != isa::Total::kNone) {
      registers_ready_ =
          cycle + register_wait(compute.register_map, compute.count_y, compute.count_x, hardware_);
    }
    if (++tap_ < taps_of(compute)) return;
    tap_ = 0;
    if (++group_ < compute.groups) return;
    group_ = 0;
    load_tokens_ += compute.load_tokens;
    store_tokens_ += compute.store_tokens;
    tokens.computes.add(streamer_ready_ - 1 + hardware_.rows + isa::kPipelineLatency);
    spans_.back().end = tokens.computes.after_all();
    queue_.release(cycle);
  }

  std::span<const isa::Compute> computes_;
  Hardware hardware_;
  InstructionQueue queue_;
  std::vector<CycleSpan> spans_;
  std::vector<CycleSplit> splits_;
  int64_t group_ = 0, tap_ = 0;  // of the pass that has not started
  int64_t load_tokens_ = 0, store_tokens_ = 0;
  int64_t claimed_ = 0, awaited_ = 0;  // beats of the weight stream, before and with the pass
  Cycle settled_ = 0;                  // when the sequencer last moved to another pass
  Cycle unblocked_ = 0, prepared_ = kUnknown, loader_ready_ = 0, streamer_ready_ = 0;
  Cycle registers_ready_ = 0;
};

}  // namespace systolix::timing
