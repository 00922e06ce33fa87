#pragma once

#include <bit>
#include <cstring>
#include <optional>
#include <span>
#include <vector>

#include "core/isa/footprint.h"
#include "sim/isa/lanes.h"

namespace systolix::isa_model {

// The on-chip memory, and which of its bytes the run has written. A margin on either side is never
// written, so a read past an end needs no case of its own.
class Scratchpad {
 public:
  struct Vector {
    const uint8_t* bytes;  // kMaxLanes of them
    LaneMask undefined;
  };

  explicit Scratchpad(int64_t size)
      : size_(size), bytes_(size + 2 * kMaxLanes), written_(bytes_.size() / kMaxLanes + 2) {}

  int64_t size() const { return size_; }
  std::span<const uint8_t> bytes() const { return std::span(bytes_).subspan(kMaxLanes, size_); }
  void forget() {
    std::ranges::fill(written_, 0);
    known_ = {};
  }

  // From any address.
  Vector read(int64_t address) const {
    const size_t at = std::clamp<int64_t>(address, -kMaxLanes, size_) + kMaxLanes;
    const LaneMask* words = &written_[at / kMaxLanes];
    return {&bytes_[at], ~(words[0] >> at % kMaxLanes | words[1] << 1 << ~at % kMaxLanes)};
  }

  // Any number of bytes, for the caller to fill. They must lie inside.
  uint8_t* write(int64_t address, int64_t count) {
    for (int64_t done = 0; done < count; done += kMaxLanes) {
      const size_t at = address + done + kMaxLanes;
      const LaneMask lanes = lane_range(0, count - done);
      written_[at / kMaxLanes] |= lanes << at % kMaxLanes;
      written_[at / kMaxLanes + 1] |= lanes >> 1 >> ~at % kMaxLanes;
    }
    return &bytes_[address + kMaxLanes];
  }

  // The same for one vector. A copy of a fixed size needs no call.
  void write_lanes(int64_t address, const uint8_t* bytes, int lanes) {
    uint8_t* place = write(address, lanes);
    lanes == kLaneBlock ? std::memcpy(place, bytes, kLaneBlock) : std::memcpy(place, bytes, lanes);
  }

  std::optional<int64_t> first_unwritten(int64_t address, int64_t count) const {
    for (const int64_t end = address + count; address < end; address += kMaxLanes) {
      const LaneMask undefined = read(address).undefined & lane_range(0, end - address);
      if (undefined != 0) return address + std::countr_zero(undefined);
    }
    return std::nullopt;
  }

  // Remembers the last run of written bytes that it found, since the next question is mostly in it.
  bool is_written(int64_t begin, int64_t end) {
    if (known_.begin <= begin && end <= known_.end) return true;
    if (first_unwritten(begin, end - begin)) return false;
    while (read(begin - kMaxLanes).undefined == 0) begin -= kMaxLanes;
    known_ = {begin, first_unwritten(end, size_ - end).value_or(size_)};
    return true;
  }

 private:
  int64_t size_;
  std::vector<uint8_t> bytes_;
  std::vector<LaneMask> written_;  // a bit for each byte
  Interval known_;
};

}  // namespace systolix::isa_model
