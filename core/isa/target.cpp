#include "core/isa/target.h"

#include <zlib.h>

#include <bit>

#include "core/isa/isa.h"
#include "core/support/error.h"

namespace systolix {
namespace {

int power_of_two_below(int n) { return static_cast<int>(std::bit_floor(static_cast<unsigned>(n))); }
int power_of_two_above(int n) { return static_cast<int>(std::bit_ceil(static_cast<unsigned>(n))); }

uint32_t checksum(const std::vector<uint32_t>& words) {
  return crc32_z(0, reinterpret_cast<const Bytef*>(words.data()), words.size() * sizeof(uint32_t));
}

std::vector<RtlParameter> shaping_parameters(const Hardware& hardware) {
  const auto parameter = [](std::string_view name, int value) {
    return RtlParameter{name, static_cast<uint32_t>(value)};
  };
  return {parameter("ROWS", hardware.rows),
          parameter("COLUMNS", hardware.columns),
          parameter("BUS_BYTES", hardware.bus_bytes),
          parameter("MAX_BURST", hardware.max_burst),
          parameter("SCRATCHPAD_BYTES", hardware.scratchpad_bytes),
          parameter("BANK_BYTES", hardware.bank_bytes),
          parameter("ACCUMULATOR_DEPTH", hardware.accumulator_depth),
          parameter("WEIGHT_BUFFER_BYTES", hardware.weight_buffer_bytes),
          parameter("LINE_TAPS", hardware.line_taps),
          parameter("LINES", hardware.lines),
          parameter("PACK_DSP", hardware.pack_dsp ? 1 : 0)};
}

// Lays the array's rows out as a depthwise kernel. Two rows that share a packed multiplier must lie
// in one line, so packing needs an even width.
void shape_depthwise_kernel(Hardware& hardware) {
  struct Kernel {
    int rows, line_taps, lines, packed_line_taps, packed_lines;
  };
  constexpr Kernel kKernels[] = {
      {4, 4, 1, 4, 1}, {8, 4, 2, 4, 2}, {16, 3, 5, 4, 4}, {32, 5, 5, 6, 5}, {64, 7, 7, 8, 7}};
  for (const Kernel& kernel : kKernels) {
    if (kernel.rows != hardware.rows) continue;
    hardware.line_taps = hardware.pack_dsp ? kernel.packed_line_taps : kernel.line_taps;
    hardware.lines = hardware.pack_dsp ? kernel.packed_lines : kernel.lines;
  }
  SYSTOLIX_CHECK(hardware.lines > 0, "no array has {} rows", hardware.rows);
}

}  // namespace

uint32_t Hardware::narrow_identity() const {
  // Stored programs hold their identity, so it starts from the first instruction set's version.
  std::vector<uint32_t> words{1};
  for (const RtlParameter& parameter : shaping_parameters(*this)) words.push_back(parameter.value);
  return checksum(words);
}

uint32_t Hardware::identity() const {
  return wide_lanes ? checksum({narrow_identity()}) : narrow_identity();
}

bool Hardware::runs_programs_of(const Hardware& other) const {
  return other.identity() == identity() || other.identity() == narrow_identity();
}

std::vector<RtlParameter> Hardware::rtl_parameters() const {
  std::vector<RtlParameter> parameters = shaping_parameters(*this);
  parameters.push_back({"WIDE_LANES", wide_lanes ? 1U : 0U});
  parameters.push_back({"TARGET_ID", identity()});
  parameters.push_back({"NARROW_TARGET_ID", narrow_identity()});
  return parameters;
}

int bytes_outside_scratchpad(const Hardware& hardware) {
  const int accumulators = hardware.accumulator_depth * 4 * hardware.columns;
  const int tables = 256 * hardware.columns;
  const int line_buffers = (hardware.lines - 1) * isa::kLineDepth * hardware.columns;
  const int queues = isa::kQueueDepth * (hardware.slot_bytes(isa::WeightFetch::kBytes) +
                                         hardware.slot_bytes(isa::Transfer::kBytes) +
                                         hardware.slot_bytes(isa::Compute::kBytes));
  const int small_fifos = 512 + 10 * hardware.bus_bytes;
  const int delay_lines = hardware.rows * (hardware.columns + 32);  // beside the array
  return accumulators + hardware.weight_buffer_bytes + tables + line_buffers + queues +
         small_fifos + delay_lines;
}

int least_weight_buffer_bytes(const Hardware& hardware) {
  return std::max(128 * hardware.columns, 4 * hardware.max_burst * hardware.bus_bytes);
}

Hardware derive_hardware(const HardwareChoices& choices) {
  const auto chosen_or = [](int chosen, int derived) { return chosen > 0 ? chosen : derived; };
  const int on_chip_bytes = choices.on_chip_kib * 1024;
  Hardware hardware{.rows = choices.rows,
                    .columns = choices.columns,
                    .bus_bytes = choices.axi_bits / 8,
                    .max_burst = choices.max_burst,
                    .on_chip_kib = choices.on_chip_kib,
                    .pack_dsp = choices.pack_dsp};
  shape_depthwise_kernel(hardware);
  // Wide lanes keep a table in the accumulators.
  const int least_depth = choices.wide_lanes.value_or(false) ? isa::kGatherEntries : 32;
  hardware.accumulator_depth =
      chosen_or(choices.accumulator_depth,
                std::clamp(power_of_two_below(on_chip_bytes / 12 / (4 * hardware.columns)),
                           least_depth, 1024));
  hardware.wide_lanes =
      choices.wide_lanes.value_or(hardware.accumulator_depth >= isa::kGatherEntries);
  hardware.weight_buffer_bytes = chosen_or(
      choices.weight_buffer_kib * 1024,
      std::max(power_of_two_below(on_chip_bytes / 24), least_weight_buffer_bytes(hardware)));

  const int rest = on_chip_bytes - bytes_outside_scratchpad(hardware);
  if (rest < std::max(4096, 128 * hardware.width())) return hardware;
  const int banks = chosen_or(choices.banks, choices.on_chip_kib <= 32 ? 4 : 8);
  hardware.bank_bytes = power_of_two_above((rest + banks - 1) / banks);
  const int granule = std::max(hardware.bank_bytes / 8, 4 * hardware.width());
  hardware.scratchpad_bytes = rest / granule * granule;
  return hardware;
}

}  // namespace systolix
