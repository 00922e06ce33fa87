// Which instructions must not run side by side: those whose footprints overlap, with a write on
// either side, and those that use the same port of a scratchpad bank. The compiler places tokens by
// these rules, and the instruction-level model holds programs to them.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "core/isa/footprint.h"
#include "core/isa/streams.h"

namespace systolix {

// A count of finished instructions of each kind. Each kind finishes in order.
struct Finished {
  int64_t loads = 0;
  int64_t stores = 0;
  int64_t computes = 0;

  void raise_to(const Finished& other);
  bool operator==(const Finished&) const = default;
};

class HazardTracker {
 public:
  explicit HazardTracker(const Hardware& hardware);

  // What must have finished, of the instructions added so far, before this one starts.
  Finished add(const isa::Transfer& transfer);
  Finished add(const isa::Compute& compute);

 private:
  // For each address, the number (from 1) of the last instruction of one kind to touch it.
  class LastTouch {
   public:
    int64_t latest(Interval interval) const;
    void touch(Interval interval, int64_t number);

   private:
    std::map<int64_t, int64_t> from_{{INT64_MIN, 0}};
  };

  // The same for one kind of scratchpad access, by byte and by bank.
  struct Port {
    LastTouch bytes;
    std::vector<int64_t> banks;
  };

  Interval banks_of(Interval bytes) const;
  int64_t latest_in_banks(const Port& port, Interval bytes) const;
  void touch(Port& port, Interval bytes, int64_t number);

  Hardware hardware_;
  Finished added_;
  Port loaded_, stored_, read_, written_;
  LastTouch external_loaded_, external_stored_;
  int64_t last_lookup_ = 0;
  bool leaves_sums_ = false, sums_are_late_ = false;  // of the last compute instruction
};

// That tokens order every pair of instructions with a hazard. Otherwise a UserError with the code
// "missing-token", which names the two. Returns whether all instructions can start; those
// that cannot are not checked.
bool check_hazards(const Streams& streams, const Hardware& hardware);

}  // namespace systolix
