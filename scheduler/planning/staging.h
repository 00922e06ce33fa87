// How a box of a view in external memory lies in the scratchpad, and the transfers between the two.
// The copy keeps the order of external memory, so that bursts are as long as they can be.
#pragma once

#include <functional>

#include "core/isa/isa.h"
#include "core/isa/target.h"
#include "scheduler/geometry.h"

namespace systolix {

class Staging {
 public:
  // A load also takes the small gaps between the bytes that it needs; a store must not.
  Staging(const View& view, const Extent& counts, isa::TransferOp direction,
          const Hardware& hardware);

  int64_t bytes() const { return run_ * loops_[0].count * loops_[1].count * loops_[2].count; }
  Placed placed(int64_t address, const Box& box) const { return {address + origin_, stride_, box}; }

  // For which the transfers keep the bus or the transfer engine busy, without the latency.
  int64_t cycles(const Target& target) const;

  // `offset` is that of the box's first element in its region.
  void emit(isa::Region region, int64_t offset, int64_t address,
            const std::function<void(const isa::Transfer&)>& sink) const;

 private:
  struct Loop {
    int64_t count = 1;
    int64_t stride = 0;  // in external memory
  };

  isa::TransferOp direction_;
  int64_t run_ = 1;
  std::array<Loop, 3> loops_;  // over runs, innermost first
  Extent stride_{};            // in the scratchpad
  // From the lowest byte to the first element, which differ along an axis that runs backwards.
  int64_t origin_ = 0, external_origin_ = 0;
};

}  // namespace systolix
