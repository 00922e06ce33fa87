#include "scheduler/layers/arg_extreme.h"

#include <algorithm>

#include "scheduler/layers/lane_code.h"
#include "scheduler/layers/row_block.h"

namespace systolix {
namespace {

constexpr size_t kIndexTable = 1;
constexpr int kRuns = 2;
constexpr Register kKey = run_of(0, kRuns), kElement = run_of(1, kRuns);
constexpr int32_t kElementUnit = 1 << ArgExtreme::kIndexBits;

// The vectors of a row that one nest covers. Wide lanes have at least this many accumulators.
constexpr int64_t kMostVectors = isa::kGatherEntries;

// Replaces each key by its index. Rounding the key up gives the element.
void emit_index(LaneCode& code) {
  code.set(kElement, value_of(kKey).plus(kElementUnit / 2 - 1).times(1, ArgExtreme::kIndexBits));
  code.set(kKey, value_of(kKey).times(-1));
  code.add(kKey, value_of(kElement).times(kElementUnit));
}

}  // namespace

// The negated index of each vector's first element.
Bytes ArgExtreme::index_table(int64_t row_length, const Hardware& hardware) {
  std::vector<int32_t> table(std::min(ceil_div(row_length, hardware.columns), kMostVectors));
  for (int32_t i = 0; i < std::ssize(table); ++i) table[i] = -i * hardware.columns;
  return Bytes(std::move(table));
}

bool ArgExtreme::fits_views() const {
  const int64_t bytes = output.extent[kC];
  return inputs.size() == 2 && inputs[0].extent[kC] <= kElementUnit &&
         output.extent == Extent{inputs[0].extent[kY], inputs[0].extent[kX], bytes} &&
         (bytes == sizeof(int32_t) || bytes == sizeof(int64_t));
}

Span ArgExtreme::input_span(size_t operand, int axis, Span outputs, Span tap_span) const {
  if (operand == kIndexTable) return {0, inputs[operand].extent[axis]};
  return axis == kC ? tap_span : outputs;
}

bool ArgExtreme::can_split_taps(const Extent& chunk, const Hardware& /*hardware*/) const {
  return chunk[kY] * chunk[kX] == 1;
}

std::vector<Nest> ArgExtreme::nests(const Chunk& chunk, std::span<const Placed> sources,
                                    const Placed& destination, const Target& target) const {
  const Hardware& hardware = target.hardware;
  const Span taps = chunk.taps[kC];
  const int64_t part_length = std::min(taps.count, kMostVectors * hardware.columns);
  const int64_t most_lines =
      std::min(lines_in(run_length(kRuns), kC, hardware),
               hardware.accumulator_depth / ceil_div(part_length, hardware.columns));

  std::vector<Nest> nests;
  int64_t lines_with_indices = 0;
  for_each_row_block(kC, most_lines, sources, destination, hardware, [&](const RowBlock& block) {
    for_each_part(taps.count, part_length, [&](Span part) {
      const auto first = static_cast<int32_t>(taps.begin + part.begin);
      Nest keys = block.total(isa::Total::kMaximum, kKey, {is_unsigned_, 0}, part, first > 0);
      keys.init = isa::Init::kKeep;
      keys.sweeps[0].scalar = finds_least_ ? -kElementUnit : kElementUnit;
      if (part.count < taps.count || lines_with_indices < block.count()) {
        lines_with_indices = block.count();
        Nest& indices = nests.emplace_back(
            fill_accumulators(block.input(kIndexTable).address, keys.count_x, block.count()));
        indices.init = isa::Init::kBias;
        indices.sweeps[0].weights.biases = Ramp{-first, -1};
      }
      nests.push_back(std::move(keys));
    });
    if (taps.end() < inputs[0].extent[kC]) return;
    LaneCode code(nests, block.registers(), hardware);
    emit_index(code);
    block.store(kKey, output.extent[kC], nests);
  });
  return nests;
}

}  // namespace systolix
