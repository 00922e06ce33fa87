// What a program is compiled for. core/isa/target_file.h reads one; docs/targets.md explains the
// keys.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace systolix {

// A parameter of the RTL's top module.
struct RtlParameter {
  std::string_view name;
  uint32_t value = 0;

  bool operator==(const RtlParameter&) const = default;
};

// Everything that shapes the accelerator itself.
struct Hardware {
  int rows = 0;
  int columns = 0;
  int bus_bytes = 0;
  int max_burst = 0;  // in beats
  int scratchpad_bytes = 0;
  int bank_bytes = 0;  // a power of two; the last bank may be short
  int accumulator_depth = 0;
  int weight_buffer_bytes = 0;
  int line_taps = 0;    // the widest depthwise kernel of one tile
  int lines = 0;        // and the highest
  int on_chip_kib = 0;  // the budget from which the memories' sizes were derived
  bool pack_dsp = false;
  bool wide_lanes = false;  // with registers, a transposer, and tiles from the scratchpad

  int width() const { return std::max({rows, columns, bus_bytes}); }  // of a scratchpad access
  int weight_word() const { return std::max(bus_bytes, columns); }
  int slot_bytes(int instruction_bytes) const { return std::max(instruction_bytes, bus_bytes); }
  int transposer_size() const { return std::min(rows, columns); }
  int banks() const { return (scratchpad_bytes + bank_bytes - 1) / bank_bytes; }

  // The values of the TARGET_ID and NARROW_TARGET_ID registers. The second is the identity of the
  // same hardware without wide lanes. Hardware runs the programs of either identity.
  uint32_t identity() const;
  uint32_t narrow_identity() const;
  bool runs_programs_of(const Hardware& other) const;

  // Every parameter of the top module, with the identities last.
  std::vector<RtlParameter> rtl_parameters() const;

  bool operator==(const Hardware&) const = default;
};

// The external memory. Reads and writes share its bandwidth.
struct MemoryTiming {
  int bytes_per_cycle = 0;
  int latency_cycles = 0;

  bool operator==(const MemoryTiming&) const = default;
};

struct Target {
  std::string name;  // for reports
  Hardware hardware;
  MemoryTiming memory;
  double clock_mhz = 0;
  std::string part;  // the FPGA

  bool operator==(const Target&) const = default;
};

// Bytes a cycle to or from external memory: the lower of the memory's bandwidth and the bus's
// width.
inline int bus_rate(const Target& target) {
  return std::min(target.memory.bytes_per_cycle, target.hardware.bus_bytes);
}

// What a user chooses of the hardware. A size of zero is derived from the rest.
struct HardwareChoices {
  int rows = 0;
  int columns = 0;
  int on_chip_kib = 0;
  int axi_bits = 0;
  int max_burst = 0;
  int banks = 0;
  int accumulator_depth = 0;
  int weight_buffer_kib = 0;
  bool pack_dsp = false;
  std::optional<bool> wide_lanes{};  // by default, if the accumulators are deep enough

  bool operator==(const HardwareChoices&) const = default;
};

constexpr int kMaxOnChipKib = 8192;

// Shares out the on-chip memory. The scratchpad gets the rest, and has no bytes if the rest is too
// little to work with.
Hardware derive_hardware(const HardwareChoices& choices);

int least_weight_buffer_bytes(const Hardware& hardware);

// Every other RAM of the design, with upper bounds for the smallest.
int bytes_outside_scratchpad(const Hardware& hardware);

}  // namespace systolix
