// External memory as an AXI4 slave, with a target's latency and bandwidth. docs/simulation.md
// states the timing rules, which the timing model follows to the cycle.
#pragma once

#include <cstdint>
#include <deque>
#include <random>
#include <span>
#include <vector>

#include "sim/rtl/axi_checker.h"
#include "sim/rtl/pins.h"

namespace systolix {

// The contents of external memory, a burst at a time. Returning false makes an error response.
class Storage {
 public:
  virtual ~Storage() = default;
  virtual bool read(uint32_t address, std::span<uint8_t> data) = 0;
  // Each of `enables` is 0xff for a byte to write, or else 0.
  virtual bool write(uint32_t address, std::span<const uint8_t> data,
                     std::span<const uint8_t> enables) = 0;
};

struct BusParameters {
  int bus_bytes = 0;
  int max_burst = 0;
  int bytes_per_cycle = 0;  // at most `bus_bytes`
  int latency_cycles = 0;
};

class AxiMemory {
 public:
  // A `stall_seed` other than 0 adds random stalls on every channel.
  AxiMemory(const BusParameters& bus, Storage& storage, uint32_t stall_seed = 0);

  // Ends a cycle in which the master drove `request` and this memory drove `response`, and turns
  // `response` into the next cycle's. No output depends on an input of the same cycle.
  void clock(const AxiRequest& request, AxiResponse& response);

  bool has_bursts_in_flight() const { return reads_ + writes_ > 0; }
  // Whether the last beat still weighs on the bandwidth budget.
  bool is_in_debt() const { return spent_ > cycle_ * rate_; }

 private:
  struct Burst {
    uint32_t address;
    int beats;
    bool is_write;
    int64_t first_cycle;  // in which a beat may move
  };
  struct WriteResponse {
    int64_t first_cycle;
    uint8_t code;
  };
  enum Channel { kAr, kAw, kW, kR, kB };

  void accept(const AxiAddress& address, bool is_write);
  void take_write_beat(const AxiWriteData& beat);
  void finish_beat();
  void offer_read_beat(AxiResponse& response);
  void respond(AxiResponse& response);
  void draw_stalls();
  bool is_stalled(Channel channel) const { return (stalls_ >> channel & 1) != 0; }
  std::span<uint8_t> head_part(std::vector<uint8_t>& buffer) const;

  BusParameters bus_;
  int rate_;  // bytes a cycle
  Storage& storage_;
  AxiChecker checker_;

  int64_t cycle_ = 0;
  int64_t spent_ = 0;  // the bandwidth budget is used up to this many bytes after cycle 0
  int reads_ = 0;      // outstanding
  int writes_ = 0;
  std::deque<Burst> bursts_;  // only the head moves beats
  std::deque<WriteResponse> write_responses_;

  int beat_ = 0;  // the head's next
  std::vector<uint8_t> data_;
  std::vector<uint8_t> enables_;

  bool adds_stalls_;
  std::minstd_rand random_;
  uint32_t stalls_ = 0;  // a bit for each channel
};

}  // namespace systolix
