// The address stage of sx_burst_arbiter, and the external memory behind it.
#pragma once

#include <algorithm>
#include <array>

#include "core/isa/isa.h"
#include "core/isa/target.h"
#include "sim/timing/cycle.h"

namespace systolix::timing {

// sx_burst_splitter: the bursts of a run of bytes.
class BurstSplitter {
 public:
  // An offer follows a start or a grant by this many cycles.
  static constexpr int kOfferDelay = 2;

  explicit BurstSplitter(const Hardware& hardware)
      : bus_bytes_(hardware.bus_bytes), max_burst_(hardware.max_burst) {}

  void start(int64_t offset, int64_t length) {
    const int64_t first = offset & UINT32_MAX;
    beat_ = first / bus_bytes_;
    end_beat_ = (first + length - 1) / bus_bytes_ + 1;
  }
  bool done() const { return beat_ == end_beat_; }

  // The beats of the next burst.
  int64_t take() {
    const int64_t beats = std::min(end_beat_, (beat_ | (max_burst_ - 1)) + 1) - beat_;
    beat_ += beats;
    return beats;
  }

 private:
  int64_t bus_bytes_, max_burst_;
  int64_t beat_ = 0, end_beat_ = 0;
};

class Bus {
 public:
  // When a burst moves. The memory allows `rate_` bytes a cycle, so time is counted in bytes: a
  // burst with `spent` bytes of that allowance before it starts in cycle `spent / rate_`.
  struct Slot {
    int64_t spent = 0;
  };

  explicit Bus(const Target& target)
      : bus_bytes_(target.hardware.bus_bytes),
        rate_(bus_rate(target)),
        latency_(target.memory.latency_cycles) {}

  Cycle next_read_grant() const { return std::max(next_grant_, reads_.oldest_free()); }
  Cycle next_write_grant() const { return std::max(next_grant_, writes_.oldest_free()); }
  Cycle uncrowded_from() const { return reads_.fewer_than(isa::kPrefetchReads); }

  Slot read(Cycle grant, int64_t beats) {
    const Slot slot = occupy(grant, grant + kAddressDelay + latency_, beats);
    read_beats_ += beats;
    retire(reads_, arrival(slot, beats));
    return slot;
  }

  // The cycle in which the core sees the response.
  Cycle write(Cycle grant, int64_t beats) {
    const Slot slot = occupy(grant, grant + isa::kStoreLatency, beats);
    const Cycle response = arrival(slot, beats) + latency_;
    write_beats_ += beats;
    retire(writes_, response);
    return response;
  }

  // The cycle in which `beats` of a burst have passed the core's input register.
  Cycle arrival(Slot slot, int64_t beats) const {
    return (slot.spent + (beats - 1) * bus_bytes_) / rate_ + 1;
  }

  Cycle idle_from() const { return idle_from_; }
  int64_t read_beats() const { return read_beats_; }
  int64_t write_beats() const { return write_beats_; }

 private:
  static constexpr int kAddressDelay = 2;  // from a grant to its handshake, and to the next grant

  // When each of the last N bursts gave back its entry.
  template <int N>
  struct Outstanding {
    std::array<Cycle, N> free_from{};
    size_t count = 0;

    Cycle fewer_than(int bursts) const { return free_from[(count + N - bursts) % N]; }
    Cycle oldest_free() const { return fewer_than(N); }
  };

  Slot occupy(Cycle grant, Cycle ready, int64_t beats) {
    next_grant_ = grant + kAddressDelay;
    const Slot slot{std::max(spent_, ready * rate_)};
    spent_ = slot.spent + beats * bus_bytes_;
    return slot;
  }

  template <int N>
  void retire(Outstanding<N>& bursts, Cycle end) {
    bursts.free_from[bursts.count++ % N] = end + 1;
    idle_from_ = std::max(idle_from_, end + 1);
  }

  int64_t bus_bytes_, rate_, latency_;
  int64_t spent_ = 0;
  Cycle next_grant_ = 0, idle_from_ = 0;
  Outstanding<isa::kReadsInFlight> reads_;
  Outstanding<isa::kWritesInFlight> writes_;
  int64_t read_beats_ = 0, write_beats_ = 0;
};

}  // namespace systolix::timing
