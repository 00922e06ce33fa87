#include "runtime/board.h"

#include <algorithm>
#include <utility>

#include "core/program/program.h"
#include "core/support/error.h"

namespace systolix {
namespace {

// Brings 64-bit totals up to date with 32-bit registers that have wrapped at most once since.
Counters widen(const Counters& before, const systolix_counters& now) {
  const auto follow = [](int64_t total, uint32_t low_word) {
    return total + (low_word - static_cast<uint32_t>(total));
  };
  return {
      .cycles = static_cast<int64_t>(now.cycles),
      .array_cycles = follow(before.array_cycles, now.array_cycles),
      .vector_cycles = follow(before.vector_cycles, now.vector_cycles),
      .weight_stalls = follow(before.weight_stalls, now.weight_stalls),
      .activation_stalls = follow(before.activation_stalls, now.activation_stalls),
      .load_beats = follow(before.load_beats, now.load_beats),
      .store_beats = follow(before.store_beats, now.store_beats),
  };
}

int64_t work_done(const Counters& counters) {
  return counters.array_cycles + counters.vector_cycles + counters.load_beats +
         counters.store_beats;
}

void require(systolix_result result) {
  if (result == SYSTOLIX_OK) return;
  if (result == SYSTOLIX_WRONG_VERSION || result == SYSTOLIX_WRONG_TARGET) {
    throw UserError("wrong-target", systolix_describe(result));
  }
  throw RunError("fault", fmt::format("the run failed: {}", systolix_describe(result)));
}

class BoardDevice : public Device {
 public:
  BoardDevice(std::shared_ptr<Board> board, const Target& target)
      : board_(std::move(board)),
        identity_(target.hardware.identity()),
        patience_(std::max<uint32_t>(kLeastPatience, 4 * target.memory.latency_cycles)) {}

  Counters run(const Segment& segment, const Regions& regions, const Progress& progress) override {
    start(segment, regions);
    Counters counters;
    while (true) {
      const systolix_result result = systolix_wait(&driver_, patience_);
      const int64_t work_before = work_done(counters);
      counters = widen(counters, systolix_read_counters(&driver_));
      if (result != SYSTOLIX_TIMEOUT) {
        require(result);
        return counters;
      }
      if (work_done(counters) == work_before) give_up(counters);
      if (progress) progress(counters.cycles);
    }
  }

 private:
  static constexpr uint32_t kLeastPatience = 1 << 16;

  void start(const Segment& segment, const Regions& regions) {
    const systolix_port port = port_of(*board_);
    require(systolix_open(&driver_, &port, identity_));
    const RegionAddresses addresses = board_->map(regions);
    for (size_t i = 0; i < regions.size(); ++i) {
      require(systolix_bind(
          &driver_, static_cast<systolix_region>(i),
          {regions[i].data(), addresses[i], static_cast<uint32_t>(regions[i].size())}));
    }
    const systolix_segment streams = driver_segment(segment);
    require(systolix_start(&driver_, &streams));
  }

  [[noreturn]] void give_up(const Counters& counters) {
    const bool stopped = systolix_abort(&driver_, patience_) == SYSTOLIX_OK;
    throw RunError(
        "hang", fmt::format("the accelerator hangs: it did nothing in the {} cycles before cycle "
                            "{}, after {} steps, {} beats read and {} written{}",
                            patience_, counters.cycles,
                            counters.array_cycles + counters.vector_cycles, counters.load_beats,
                            counters.store_beats, stopped ? "" : "; an abort did not stop it"));
  }

  std::shared_ptr<Board> board_;
  uint32_t identity_;
  uint32_t patience_;  // cycles with no step and no bus beat that make a hang
  systolix_device driver_{};
};

Board& board_of(void* context) { return *static_cast<Board*>(context); }

}  // namespace

systolix_port port_of(Board& board) {
  return {
      .context = &board,
      .read = [](void* self, uint32_t offset) { return board_of(self).read_register(offset); },
      .write = [](void* self, uint32_t offset,
                  uint32_t value) { board_of(self).write_register(offset, value); },
      .wait = [](void* self, uint32_t limit) { return board_of(self).wait_for_interrupt(limit); },
      .clean = [](void* self, const void* data, uint32_t) { board_of(self).clean(data); },
      .invalidate = [](void* self, const void* data, uint32_t) { board_of(self).invalidate(data); },
  };
}

systolix_segment driver_segment(const Segment& segment) {
  return {.start = {segment.weights.start, segment.transfers.start, segment.computes.start},
          .end = {segment.weights.end, segment.transfers.end, segment.computes.end}};
}

std::unique_ptr<Device> make_board_device(std::shared_ptr<Board> board, const Target& target) {
  return std::make_unique<BoardDevice>(std::move(board), target);
}

}  // namespace systolix
