#include "scheduler/layers/pixelwise.h"

#include <algorithm>

#include "scheduler/layers/lane_code.h"

namespace systolix {
namespace {

constexpr int kRuns = 2;
constexpr Register kOperand = run_of(0, kRuns), kSum = run_of(1, kRuns);

// Puts the term's value for each of the block's pixels in kOperand.
void add_pixel_values(const Term& term, const RowBlock& block, const Hardware& hardware,
                      std::vector<Nest>& nests) {
  const RowBlock::Lines& pixels = block.input(term.operand);
  const Scaling scaling = term.pixel_scaling.value();
  Nest& nest = nests.emplace_back();
  Sweep& sweep = nest.sweeps.emplace_back(sweep_of(term));
  sweep.source = pixels.address;
  if (pixels.stride == 1) {
    // Neighbouring pixels lie in neighbouring lanes, just where a spread register wants them.
    nest.count_y = block.registers();
    nest.lanes = nest.tail_lanes = sweep.y.stride = hardware.columns;
    nest.registers = {.total = isa::Total::kSum, .total_register = kOperand};
  } else {
    nest.count_y = block.count();
    sweep.y.stride = pixels.stride;
    nest.registers = {.map = block.map(), .total = isa::Total::kSum, .total_register = kOperand};
  }
  if (scaling != Scaling{}) set_scaling(nest, {std::abs(scaling.multiplier), scaling.shift});
  if (scaling.multiplier >= 0) return;
  LaneCode(nests, block.registers(), hardware).set(kOperand, value_of(kOperand).times(-1));
}

// Appends the nests for a block's results, and returns the last.
Nest& add_terms(std::span<const Term> terms, const Nest& bare, int64_t channels,
                const RowBlock& block, const Hardware& hardware, std::vector<Nest>& nests) {
  RegisterUse registers{.map = block.map()};
  if (terms.front().pixel_scaling) {
    add_pixel_values(terms.front(), block, hardware, nests);
    registers.addend = isa::Addend::kValue;
    registers.addend_register = kOperand;
    terms = terms.subspan(1);
  }
  Nest& nest = nests.emplace_back(bare);
  block.shape(nest, channels);
  nest.registers = registers;
  for (const Term& term : terms) {
    Sweep& sweep = nest.sweeps.emplace_back(sweep_of(term));
    if (term.operand == Term::kNoOperand) continue;
    sweep.source = block.input(term.operand).address;
    sweep.y.stride = block.input(term.operand).stride;
    sweep.x.stride = nest.lanes;
  }
  return nest;
}

int64_t pixels_in_block(const std::vector<Term>& terms, int64_t channels,
                        const Hardware& hardware) {
  const int64_t most = lines_in(run_length(kRuns), kC, hardware);
  const size_t sweeps = terms.size() - (terms.front().pixel_scaling ? 1 : 0);
  if (sweeps == 1) return most;
  // The block's sums wait in the accumulators between its sweeps.
  return std::clamp<int64_t>(hardware.accumulator_depth / ceil_div(channels, hardware.columns), 1,
                             most);
}

}  // namespace

std::vector<Nest> nests_by_pixel(const std::vector<Term>& terms, const Nest& bare,
                                 std::span<const Placed> sources, const Placed& destination,
                                 const Hardware& hardware) {
  const int64_t channels = destination.box[kC].count;
  std::vector<Nest> nests;
  for_each_row_block(
      kC, pixels_in_block(terms, channels, hardware), sources, destination, hardware,
      [&](const RowBlock& block) { add_terms(terms, bare, channels, block, hardware, nests); });
  return nests;
}

bool ChannelSum::fits_views() const {
  return output.extent[kC] == 1 &&
         terms_fit(terms_, inputs, {output.extent[kY], output.extent[kX], summand_.channels});
}

Span ChannelSum::input_span(size_t operand, int axis, Span outputs, Span /*tap_span*/) const {
  const int64_t extent = inputs[operand].extent[axis];
  return axis == kC || extent == 1 ? Span{0, extent} : outputs;
}

// Takes the block's sums from their registers through the output stage.
void ChannelSum::add_results(const Nest& bare, const RowBlock& block, const Hardware& hardware,
                             std::vector<Nest>& nests) const {
  Nest nest = bare;
  block.shape(nest, 1);
  nest.sweeps = {empty_sweep()};
  if (!stage.biases.empty()) nest.sweeps[0].weights.biases = Ramp{stage.biases.front()};
  nest.registers = {.map = block.map(), .addend = isa::Addend::kValue, .addend_register = kSum};
  if (nest.y_stride != 1) return nests.push_back(std::move(nest));

  // Neighbouring results lie in neighbouring lanes, so each register is one vector of them.
  nest.registers->map = isa::RegisterMap::kLanes;
  nest.y_stride = hardware.columns;
  for_each_part(block.count(),
                std::max<int64_t>(block.count() / hardware.columns, 1) * hardware.columns,
                [&](Span pixels) {
                  Nest& part = nests.emplace_back(nest);
                  part.count_y = ceil_div(pixels.count, hardware.columns);
                  part.lanes = part.tail_lanes = std::min<int64_t>(pixels.count, hardware.columns);
                  part.destination += pixels.begin;
                  part.registers->addend_register.first +=
                      static_cast<int32_t>(pixels.begin / hardware.columns);
                });
}

std::vector<Nest> ChannelSum::nests(const Chunk& chunk, std::span<const Placed> sources,
                                    const Placed& destination, const Target& target) const {
  const Hardware& hardware = target.hardware;
  const Nest results = start_nest(chunk, destination, hardware);
  Nest summands;
  summands.finish = summand_.finish;
  if (summand_.scaling != Scaling{}) set_scaling(summands, summand_.scaling);

  std::vector<Nest> nests;
  const int64_t most = pixels_in_block(terms_, summand_.channels, hardware);
  for_each_row_block(kC, most, sources, destination, hardware, [&](const RowBlock& block) {
    RegisterUse& use =
        add_terms(terms_, summands, summand_.channels, block, hardware, nests).registers.value();
    use.total = isa::Total::kSumOfBytes;
    use.total_register = kSum;
    add_results(results, block, hardware, nests);
  });
  return nests;
}

}  // namespace systolix
