#include "python/pynq_device.h"

#include <nanobind/ndarray.h>

#include <algorithm>
#include <chrono>
#include <thread>

#include "core/support/error.h"
#include "runtime/board.h"

namespace systolix::python {
namespace {

// A run has let go of the GIL, so each call into PYNQ takes it again.
class PynqBoard : public Board {
 public:
  PynqBoard(const Program& program, nb::object mmio, const nb::callable& allocate)
      : mmio_(std::move(mmio)), clock_mhz_(program.target.clock_mhz) {
    for (size_t i = 0; i < buffers_.size(); ++i) {
      const int64_t bytes = program.region_bytes(static_cast<isa::Region>(i));
      buffers_[i] = allocate(std::max<int64_t>(bytes, 1));
      const auto address = nb::cast<uint64_t>(buffers_[i].attr("device_address"));
      if (address + bytes > uint64_t{1} << 32) {
        fail("bad-buffer", "a buffer is at {:#x}, and the accelerator reaches only 4 GiB", address);
      }
      addresses_[i] = static_cast<uint32_t>(address);
      using Memory = nb::ndarray<uint8_t, nb::ndim<1>, nb::c_contig>;
      regions_[i] = {nb::cast<Memory>(buffers_[i], /*convert=*/false).data(), size_t(bytes)};
    }
    std::ranges::copy(program.constants, regions_[kConstants].begin());
    buffers_[kConstants].attr("flush")();
  }

  const Regions& regions() const { return regions_; }

  uint32_t read_register(uint32_t offset) override {
    const nb::gil_scoped_acquire gil;
    return nb::cast<uint32_t>(mmio_.attr("read")(offset));
  }

  void write_register(uint32_t offset, uint32_t value) override {
    const nb::gil_scoped_acquire gil;
    mmio_.attr("write")(offset, value);
  }

  // The driver reads the status after each pause, so the interrupt line need not be wired.
  uint32_t wait_for_interrupt(uint32_t limit) override {
    constexpr std::chrono::microseconds kPause{50};
    std::this_thread::sleep_for(kPause);
    return static_cast<uint32_t>(std::clamp<double>(clock_mhz_ * kPause.count(), 1, limit));
  }

  RegionAddresses map(const Regions& /*regions*/) override { return addresses_; }
  void clean(const void* region) override { call("flush", region); }
  void invalidate(const void* region) override { call("invalidate", region); }

 private:
  static constexpr auto kConstants = static_cast<size_t>(isa::Region::kConstants);

  // The constants are large, and never change after their first flush.
  void call(const char* method, const void* region) {
    const nb::gil_scoped_acquire gil;
    for (size_t i = 0; i < buffers_.size(); ++i) {
      if (i != kConstants && regions_[i].data() == region) buffers_[i].attr(method)();
    }
  }

  nb::object mmio_;
  double clock_mhz_;
  std::array<nb::object, std::tuple_size_v<Regions>> buffers_;
  Regions regions_;
  RegionAddresses addresses_{};
};

// Ctrl-C can end a run at any call into Python, and the buffers may then be freed. So the
// accelerator is never left at work.
class PynqDevice : public Device {
 public:
  PynqDevice(const std::shared_ptr<Board>& board, const Target& target)
      : board_(board),
        identity_(target.hardware.identity()),
        device_(make_board_device(board, target)) {}

  Counters run(const Segment& segment, const Regions& regions, const Progress& progress) override {
    try {
      return device_->run(segment, regions, progress);
    } catch (...) {
      constexpr uint32_t kPatience = 1 << 24;  // cycles
      const systolix_port port = port_of(*board_);
      systolix_device driver{};
      if (systolix_open(&driver, &port, identity_) == SYSTOLIX_OK) {
        systolix_abort(&driver, kPatience);
      }
      throw;
    }
  }

 private:
  std::shared_ptr<Board> board_;
  uint32_t identity_;
  std::unique_ptr<Device> device_;
};

}  // namespace

Session make_pynq_session(const Program& program, const nb::object& mmio,
                          const nb::callable& allocate) {
  const auto board = std::make_shared<PynqBoard>(program, mmio, allocate);
  return {program, std::make_unique<PynqDevice>(board, program.target), board->regions()};
}

}  // namespace systolix::python
