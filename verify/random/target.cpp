#include "verify/random/target.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/isa/isa.h"
#include "core/isa/target.h"
#include "verify/random/dice.h"

namespace systolix {
namespace {

// Other streams than that of the graph with the same seed.
constexpr uint64_t kMemoryStream = uint64_t{1} << 32;
constexpr uint64_t kHardwareStream = uint64_t{2} << 32;

}  // namespace

std::vector<std::string> random_memory(uint32_t seed) {
  Dice dice(kMemoryStream + seed);
  return {fmt::format("memory.bytes_per_cycle={}", dice.any_size(64)),
          fmt::format("memory.latency_cycles={}", dice.any_size(500))};
}

std::vector<std::string> random_hardware(uint32_t seed) {
  Dice dice(kHardwareStream + seed);
  const auto side = [&] { return dice.of({4, 4, 8, 8, 16, 16, 32, 64}); };
  HardwareChoices choices{.rows = side(),
                          .columns = side(),
                          .on_chip_kib = 1,
                          .axi_bits = 32 << dice.below(5),
                          .max_burst = dice.of({16, 16, 32, 64}),
                          .banks = dice.of({1, 2, 3, 4, 4, 8, 8, dice.between(1, 16)}),
                          .accumulator_depth = 32 << dice.of({0, 0, 1, 2, 3, dice.below(8)}),
                          .pack_dsp = dice.one_in(3),
                          .wide_lanes = dice.one_in(2)};
  if (choices.wide_lanes == true) {
    choices.accumulator_depth = std::max(choices.accumulator_depth, isa::kGatherEntries);
  }
  const auto grow_until_it_fits = [&] {
    while (derive_hardware(choices).scratchpad_bytes == 0) ++choices.on_chip_kib;
  };
  grow_until_it_fits();
  choices.on_chip_kib += dice.any_size(dice.one_in(8) ? 1024 : 64) - 1;
  grow_until_it_fits();  // the weight buffer may have doubled
  return {fmt::format("array.rows={}", choices.rows),
          fmt::format("array.columns={}", choices.columns),
          fmt::format("on_chip_kib={}", choices.on_chip_kib),
          fmt::format("axi_bits={}", choices.axi_bits),
          fmt::format("max_burst={}", choices.max_burst),
          fmt::format("banks={}", choices.banks),
          fmt::format("accumulator_depth={}", choices.accumulator_depth),
          fmt::format("pack_dsp={}", choices.pack_dsp),
          fmt::format("wide_lanes={}", choices.wide_lanes == true)};
}

}  // namespace systolix
