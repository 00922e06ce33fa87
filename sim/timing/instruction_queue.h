// sx_instruction_queue.
#pragma once

#include <algorithm>

#include "sim/timing/bus.h"

namespace systolix::timing {

class InstructionQueue {
 public:
  InstructionQueue(size_t instructions, int instruction_bytes, const Hardware& hardware)
      : instructions_(static_cast<int64_t>(instructions)),
        beats_(hardware.slot_bytes(instruction_bytes) / hardware.bus_bytes) {
    update();
  }

  Cycle request() const { return request_; }
  void grant(Cycle cycle, Bus& bus) {
    arrivals_.add(bus.arrival(bus.read(cycle, beats_), beats_));
    update();
  }

  // The instruction that is not yet released, and the cycle from which its engine sees it.
  int64_t current() const { return releases_.size(); }
  Cycle fresh() const { return fresh_; }
  void release(Cycle cycle) {
    releases_.add(cycle);
    update();
  }

  Cycle idle_from() const {
    return std::max(kFirstRequest, releases_.after(instructions_) + kCountDelay);
  }

 private:
  static constexpr Cycle kFirstRequest = 1;
  static constexpr Cycle kCountDelay = 2;  // from a release until the count of instructions drops

  // These are asked for at every burst, and change far less often.
  void update() {
    const Cycle has_room = releases_.after(arrivals_.size() + 1 - isa::kQueueDepth) + kCountDelay;
    request_ = arrivals_.size() == instructions_ ? kUnknown : std::max(kFirstRequest, has_room + 1);
    const Cycle claim = std::max(arrivals_.after(current() + 1), releases_.after_all()) + 1;
    fresh_ = claim + beats_ + 1;
  }

  int64_t instructions_, beats_;
  Timeline arrivals_, releases_;
  Cycle request_ = kUnknown, fresh_ = kUnknown;
};

}  // namespace systolix::timing
