// The planner's decisions for one segment.
//
// The layers are divided into cascades. A cascade of one layer runs chunk by chunk. A longer one
// runs stripe by stripe, and the tensors inside it never exist whole. See docs/scheduler.md.
#pragma once

#include <algorithm>
#include <array>
#include <map>
#include <vector>

#include "core/isa/footprint.h"
#include "core/support/arithmetic.h"
#include "scheduler/geometry.h"

namespace systolix {

// Where an operand is while its layer runs.
enum class Storage : uint8_t {
  kResident,  // whole in the scratchpad
  kRolling,   // in the scratchpad a few rows at a time, from its writer to its readers
  kStaged,    // in external memory; each chunk's part passes through the scratchpad
};

struct Slot {
  Storage storage = Storage::kResident;
  // For a staged operand. With two copies, one is transferred while the other is in use.
  int64_t offset = 0;  // in the cascade's area for loads, or for stores
  int64_t bytes = 0;
  int64_t copies = 1;
};

// The parts into which each axis is cut.
using Cuts = std::array<std::vector<Span>, 3>;

struct LayerPlan {
  Cuts outputs;  // in a longer cascade, one span along y for each stripe; it may be empty
  Cuts taps;
  std::vector<Slot> slots;  // for each operand
};

// A rolling buffer. When it is full, the rows that are still needed move to its start.
struct Roll {
  struct Stripe {
    int64_t first_row = 0;  // at the buffer's start
    Span moved;             // before the stripe, counted from the buffer's start

    bool operator==(const Stripe&) const = default;
  };

  BufferId buffer = 0;
  int64_t pitch = 0;
  int64_t rows = 0;    // that it has room for
  int64_t offset = 0;  // in the cascade's area for rolling buffers
  std::vector<Stripe> stripes;
  bool is_in_place = false;  // it lies on the roll before it, which its writer uses up

  bool keeps_rows() const {
    return std::ranges::any_of(stripes,
                               [](const Stripe& stripe) { return stripe.moved.count > 0; });
  }
};

// A cascade's three areas of the scratchpad. They are kept in different banks where there is room,
// so that transfers do not take a port from the compute engine.
struct Areas {
  int64_t loaded = 0;
  int64_t stored = 0;
  int64_t rolling = 0;
};

struct CascadePlan {
  Interval layers;  // indices into Network::layers
  std::vector<LayerPlan> plans;
  std::vector<Roll> rolls;
  Areas bytes;
  Areas addresses;
  int64_t cycles = 0;         // by the cost model
  bool shares_ports = false;  // with its transfers, so that they cannot overlap
};

using Addresses = std::map<BufferId, int64_t>;

struct SegmentPlan {
  std::vector<CascadePlan> cascades;
  Addresses residents;

  int64_t cycles() const {
    int64_t total = 0;
    for (const CascadePlan& cascade : cascades) total += cascade.cycles;
    return total;
  }
};

// The room that a buffer takes in the scratchpad. A read takes a whole vector, so it may run past
// the buffer's end. Without a margin, the backend would see a hazard with the next buffer.
inline int64_t padded(int64_t bytes, const Hardware& hardware) {
  return round_up(bytes, hardware.width()) + hardware.width();
}

}  // namespace systolix
