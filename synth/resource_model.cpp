#include "synth/resource_model.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <numeric>

#include "core/isa/isa.h"
#include "core/support/arithmetic.h"

namespace systolix {
namespace {

// An instance of sx_ram.
struct Ram {
  int64_t bytes = 0;
  int64_t depth = 0;
  int64_t slices = 1;  // with write enables of their own
};

// A kind of block, which can be 1, 2, 4, 9, 18, ... bits wide up to `widest`.
struct Block {
  int64_t depth_at_one_bit = 0;
  int widest = 0;
  double cost = 0;  // in Yosys's library of it
  double block_rams = 0;
};

std::vector<Block> blocks_of(Family family) {
  if (family == Family::kEcp5) return {{1 << 14, 36, 128, 1}};
  std::vector<Block> blocks{{1 << 14, 36, 129, 0.5}, {1 << 15, 72, 257, 1}};
  if (family == Family::kSeries7) blocks.push_back({1 << 16, 1, 513, 2});  // a cascaded pair
  return blocks;
}

// Yosys takes the shape that is cheapest in blocks and in the multiplexers between them. A write
// enable covers nine bits of a block, or all of a narrower one.
double block_rams_for(const Ram& ram, Family family) {
  constexpr int kWidths[] = {1, 2, 4, 9, 18, 36, 72};
  constexpr double kMultiplexerCost = 0.5;
  const int64_t bits = 8 * ram.bytes;
  double least_cost = std::numeric_limits<double>::infinity();
  double block_rams = 0;
  for (const Block& block : blocks_of(family)) {
    for (size_t shape = 0; shape < std::size(kWidths) && kWidths[shape] <= block.widest; ++shape) {
      const int width = kWidths[shape];
      const int64_t sections = ceil_div(ram.depth, block.depth_at_one_bit >> shape);
      const int64_t padded_bits = ram.slices * round_up(bits / ram.slices, std::min(width, 9));
      const auto count = static_cast<double>(ceil_div(sections * padded_bits, width));
      const int64_t multiplexers =
          sections == 1 ? 0 : (sections - 1) * bits + sections * ram.slices;
      const double cost = count * block.cost + kMultiplexerCost * static_cast<double>(multiplexers);
      if (cost >= least_cost) continue;
      least_cost = cost;
      block_rams = count * block.block_rams;
    }
  }
  return block_rams;
}

std::vector<Ram> rams_of(const Hardware& h) {
  std::vector<Ram> rams;
  const auto add = [&](int count, const Ram& ram) { rams.insert(rams.end(), count, ram); };
  for (int first = 0; first < h.scratchpad_bytes; first += h.bank_bytes) {
    add(2,
        {h.width(), std::min(h.bank_bytes, h.scratchpad_bytes - first) / h.width() / 2, h.width()});
  }
  add(h.columns, {4, h.accumulator_depth});
  add(h.columns, {4, isa::kTableRows});
  add(h.lines - 1, {h.columns, isa::kLineDepth});
  add(h.weight_word() / h.bus_bytes, {h.bus_bytes, h.weight_buffer_bytes / h.weight_word()});
  for (const int bytes : {isa::WeightFetch::kBytes, isa::Transfer::kBytes, isa::Compute::kBytes}) {
    add(1, {std::min(bytes, h.bus_bytes), isa::kQueueDepth * h.slot_bytes(bytes) / h.bus_bytes});
  }
  return rams;
}

// Logic is a weighted sum of these.
using Terms = std::array<double, 5>;

Terms terms_of(const Hardware& h) {
  const auto rotator = [](int bytes) {
    return bytes * std::countr_zero(static_cast<unsigned>(bytes));
  };
  const int rotators = rotator(h.rows) + rotator(h.columns) + 2 * rotator(h.bus_bytes);
  return {1,                                                      // control
          static_cast<double>(h.rows * h.columns),                // the array
          static_cast<double>(h.columns),                         // accumulators and output stage
          static_cast<double>(rotators + h.banks() * h.width()),  // the scratchpad's multiplexers
          static_cast<double>(h.wide_lanes ? h.columns : 0)};
}

struct Weights {
  Terms luts;
  Terms flip_flops;
};

// As bench/resources.py fits them.
constexpr Weights kEcp5Weights{{4168, 26, 579.2, 22.36, 2019}, {4931, 60, 899.3, 7.416, 749.4}};
constexpr Weights kAmdWeights{{2812, 26, 273.5, 19.46, 897}, {3619, 60, 363.4, 7.126, 486.5}};

int64_t weigh(const Terms& terms, const Terms& weights) {
  return std::llround(std::inner_product(terms.begin(), terms.end(), weights.begin(), 0.0));
}

}  // namespace

Resources model_resources(const Hardware& hardware, Family family) {
  const Terms terms = terms_of(hardware);
  const Weights& weights = family == Family::kEcp5 ? kEcp5Weights : kAmdWeights;
  // A packed product is too wide for one of ECP5's multipliers, so packing saves nothing there.
  const bool packs = hardware.pack_dsp && family != Family::kEcp5;
  const int in_column = packs ? hardware.rows / 2 + 5 : hardware.rows + 6;  // with its two lanes
  Resources resources{.luts = weigh(terms, weights.luts),
                      .flip_flops = weigh(terms, weights.flip_flops),
                      .dsps = in_column * hardware.columns + 1};  // and interpolation's one
  for (const Ram& ram : rams_of(hardware)) resources.block_rams += block_rams_for(ram, family);
  return resources;
}

}  // namespace systolix
