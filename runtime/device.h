// What the runner needs from the accelerator, or from a model of it.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>

namespace systolix {

struct Segment;

// The counter registers, which core/isa/isa.yaml describes. A model without timing leaves them
// zero.
struct Counters {
  int64_t cycles = 0;
  int64_t array_cycles = 0;
  int64_t vector_cycles = 0;
  int64_t weight_stalls = 0;
  int64_t activation_stalls = 0;
  int64_t load_beats = 0;
  int64_t store_beats = 0;

  Counters& operator+=(const Counters& other) {
    cycles += other.cycles;
    array_cycles += other.array_cycles;
    vector_cycles += other.vector_cycles;
    weight_stalls += other.weight_stalls;
    activation_stalls += other.activation_stalls;
    load_beats += other.load_beats;
    store_beats += other.store_beats;
    return *this;
  }
  bool operator==(const Counters&) const = default;
};

// External memory, indexed by the instruction set's regions: constants, scratch, inputs, outputs.
// The caller owns it. Each size is a multiple of the bus width.
using Regions = std::array<std::span<uint8_t>, 4>;

// Told now and then how many cycles have passed. May be empty.
using Progress = std::function<void(int64_t cycles)>;

class Device {
 public:
  Device() = default;
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  virtual ~Device() = default;

  // Runs one segment to its end. A fault or a hang is a RunError.
  virtual Counters run(const Segment& segment, const Regions& regions,
                       const Progress& progress) = 0;
};

}  // namespace systolix
