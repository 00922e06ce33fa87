// An accelerator with real registers, and the device that runs programs on it through the C driver.
#pragma once

#include <array>
#include <cstdint>
#include <memory>

#include "core/isa/target.h"
#include "runtime/device.h"
#include "runtime/driver/systolix_driver.h"

namespace systolix {

using RegionAddresses = std::array<uint32_t, std::tuple_size_v<Regions>>;

// The driver's port layer, where a tick is a cycle of the accelerator.
class Board {
 public:
  virtual ~Board() = default;
  virtual uint32_t read_register(uint32_t offset) = 0;
  virtual void write_register(uint32_t offset, uint32_t value) = 0;
  // Waits for at most `limit` cycles, and returns how many passed.
  virtual uint32_t wait_for_interrupt(uint32_t limit) = 0;
  // Puts the regions on the accelerator's bus, in place of any before them.
  virtual RegionAddresses map(const Regions& regions) = 0;
  // Write a region's cached bytes back to memory, and discard them. Coherent memory needs neither.
  virtual void clean(const void* /*region*/) {}
  virtual void invalidate(const void* /*region*/) {}
};

systolix_port port_of(Board& board);
systolix_segment driver_segment(const Segment& segment);

// Errors: "wrong-target" (a UserError), "fault" and "hang". After a fault or a hang that an abort
// could end, the device is ready for another run.
std::unique_ptr<Device> make_board_device(std::shared_ptr<Board> board, const Target& target);

}  // namespace systolix
