// sx_instruction_queue.
#pragma once

#include <algorithm>

#include "sim/timing/bus.h"

namespace systolix::timing {

class InstructionQueue {
 public:
  InstructionQueue(size_t instructions, int instruction_bytes, const Hardware& hardware)
      : instructions_(static_cast<int64_t>(instructions)),
        beats_(hardware.slot_bytes(instruction_bytes) / hardware.bus_bytes) {}

  Cycle request() const {
    if (arrivals_.size() == instructions_) return kUnknown;
    return std::max(kFirstRequest,
                    releases_.after(arrivals_.size() + 1 - isa::kQueueDepth) + kCountDelay + 1);
  }
  void grant(Cycle cycle, Bus& bus) { arrivals_.add(bus.arrival(bus.read(cycle, beats_), beats_)); }

  // The instruction that is not yet released, and the cycle from which its engine sees it.
  int64_t current() const { return releases_.size(); }
  Cycle fresh() const {
    const Cycle claim = std::max(arrivals_.after(current() + 1), releases_.after_all()) + 1;
    return claim + beats_ + 1;
  }
  void release(Cycle cycle) { releases_.add(cycle); }

  Cycle idle_from() const {
    return std::max(kFirstRequest, releases_.after(instructions_) + kCountDelay);
  }

 private:
  static constexpr Cycle kFirstRequest = 1;
  static constexpr Cycle kCountDelay = 2;  // from a release until the count of instructions drops

  int64_t instructions_, beats_;
  Timeline arrivals_, releases_;
};

}  // namespace systolix::timing
