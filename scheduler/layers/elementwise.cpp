#include "scheduler/layers/elementwise.h"

#include <algorithm>
#include <cmath>

#include "core/support/error.h"
#include "kernels/merge_loops.h"
#include "scheduler/heuristics.h"
#include "scheduler/layers/lane_code.h"
#include "scheduler/layers/row_block.h"
#include "scheduler/layers/transposition.h"

namespace systolix {
namespace {

constexpr size_t kMostInputs = 4;

// One loop over all operands.
struct Loop {
  int64_t count = 1;
  int64_t destination = 0;  // strides
  std::array<int64_t, kMostInputs> sources{};
};

// As few loops as the strides allow, the destination's innermost first.
std::vector<Loop> merge(std::vector<Loop> loops) {
  std::ranges::sort(loops, std::greater{}, &Loop::destination);
  merge_loops(loops, [](const Loop& loop) {
    std::array<int64_t, kMostInputs + 1> strides{loop.destination};
    std::ranges::copy(loop.sources, strides.begin() + 1);
    return strides;
  });
  std::ranges::reverse(loops);
  return loops;
}

// Reads an operand that is the same on every line, such as a per-channel factor, only once. One
// nest puts it in the accumulators for a few lines. A finishing sweep leaves the accumulators as
// they are, so every further set of lines needs only the last sweep. Empty if no operand repeats.
std::vector<Nest> with_sums_reused(const Nest& nest, const Hardware& hardware) {
  const auto repeats = [](const Sweep& sweep) { return sweep.y.stride == 0; };
  if (nest.sweeps.size() < 2 || !std::all_of(nest.sweeps.begin(), nest.sweeps.end() - 1, repeats)) {
    return {};
  }
  // More lines take longer to prepare, and fewer take more instructions.
  const double best = heuristics::kReusedStepsPerRoot * std::sqrt(nest.count_y * nest.count_x);
  const int64_t steps = std::clamp<int64_t>(std::llround(best), heuristics::kLeastReusedSteps,
                                            hardware.accumulator_depth);
  Nest sums = nest;
  sums.sweeps.pop_back();
  sums.finishes = false;
  sums.count_y = std::max<int64_t>(steps / nest.count_x, 1);
  if (sums.count_y >= nest.count_y || !is_one_block(sums, hardware)) return {};

  std::vector<Nest> nests{sums};
  Nest last = nest;
  last.sweeps = {nest.sweeps.back()};
  last.init = isa::Init::kKeep;
  for_each_part(nest.count_y, sums.count_y, [&](Span lines) {
    Nest& part = nests.emplace_back(last);
    part.count_y = lines.count;
    part.destination += lines.begin * part.y_stride;
    part.sweeps[0].source += lines.begin * part.sweeps[0].y.stride;
  });
  return nests;
}

// Without its addresses.
Sweep sweep_of(const Term& term) {
  Sweep sweep;
  sweep.op = term.op;
  sweep.is_unsigned = term.encoding.is_unsigned;
  sweep.zero = term.encoding.zero;
  sweep.scalar = term.scalar;
  if (term.operand == Term::kNoOperand) {
    sweep.has_window = true;  // an empty one
    sweep.pad = term.constant;
  }
  return sweep;
}

// If the destination's innermost loop and another one swap places in the source of a copy.
std::optional<Transposition> as_transposition(std::vector<Loop> loops, int64_t source) {
  const auto columns =
      std::ranges::find(loops, 1, [](const Loop& loop) { return loop.sources[0]; });
  if (columns == loops.end() || columns == loops.begin() || loops[0].destination != 1) {
    return std::nullopt;
  }
  std::iter_swap(columns, loops.begin() + 1);
  loops.resize(kAxes.size());
  const auto at = [&](int i) {
    return CopyLoop{loops[i].count, loops[i].sources[0], loops[i].destination};
  };
  return Transposition{source, at(2), at(0), at(1)};
}

// Puts the term's value for each of the block's pixels in the lane registers, from 0 on.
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
    nest.registers = {.total = isa::Total::kSum};
  } else {
    nest.count_y = block.count();
    sweep.y.stride = pixels.stride;
    nest.registers = {.map = block.map(), .total = isa::Total::kSum};
  }
  if (scaling != Scaling{}) set_scaling(nest, {std::abs(scaling.multiplier), scaling.shift});
  if (scaling.multiplier >= 0) return;
  LaneCode(nests, block.registers(), hardware).set({}, value_of({}).times(-1));
}

}  // namespace

bool Elementwise::fits_views() const {
  const auto broadcasts = [&](const View& input) {
    return std::ranges::equal(input.extent, output.extent,
                              [](int64_t in, int64_t out) { return in == out || in == 1; });
  };
  const auto has_operand = [&](const Term& term) {
    if (term.operand < Term::kNoOperand || term.operand >= std::ssize(inputs)) return false;
    return !term.pixel_scaling || (&term == &terms_.front() && terms_.size() > 1 &&
                                   term.operand >= 0 && inputs[term.operand].extent[kC] == 1);
  };
  return !terms_.empty() && inputs.size() <= kMostInputs &&
         std::ranges::all_of(inputs, broadcasts) && std::ranges::all_of(terms_, has_operand);
}

bool Elementwise::is_copy() const {
  const Term& term = terms_.front();
  const Finish& finish = stage.finish;
  return terms_.size() == 1 && term.op == isa::ComputeOp::kAdd && term.operand == 0 &&
         term.scalar == 1 && term.encoding.zero == finish.zero &&
         term.encoding.is_unsigned == finish.is_unsigned && stage.scalings.empty() &&
         finish.min == INT8_MIN && finish.max == INT8_MAX;
}

std::string_view Elementwise::mapping() const {
  if (inputs.empty()) return "fill";
  if (is_copy()) return stage.table ? "table" : "copy";
  return "vector";
}

Span Elementwise::input_span(size_t operand, int axis, Span outputs, Span /*tap_span*/) const {
  return inputs[operand].extent[axis] == 1 ? Span{0, 1} : outputs;
}

std::vector<Nest> Elementwise::nests_by_pixel(const Nest& bare, std::span<const Placed> sources,
                                              const Placed& destination,
                                              const Hardware& hardware) const {
  const int64_t channels = destination.box[kC].count;
  int64_t most = lines_in(isa::kLaneRegisters, kC, hardware);
  if (terms_.size() > 2) {  // then the block's sums wait in the accumulators between sweeps
    most = std::clamp<int64_t>(hardware.accumulator_depth / ceil_div(channels, hardware.columns), 1,
                               most);
  }
  std::vector<Nest> nests;
  for_each_row_block(kC, most, sources, destination, hardware, [&](const RowBlock& block) {
    add_pixel_values(terms_.front(), block, hardware, nests);
    Nest& nest = nests.emplace_back(bare);
    block.shape(nest, channels);
    nest.registers = {.map = block.map(), .addend = isa::Addend::kValue};
    for (const Term& term : std::span(terms_).subspan(1)) {
      Sweep& sweep = nest.sweeps.emplace_back(sweep_of(term));
      if (term.operand == Term::kNoOperand) continue;
      sweep.source = block.input(term.operand).address;
      sweep.y.stride = block.input(term.operand).stride;
      sweep.x.stride = nest.lanes;
    }
  });
  return nests;
}

std::vector<Nest> Elementwise::nests(const Chunk& chunk, std::span<const Placed> sources,
                                     const Placed& destination, const Target& target) const {
  SYSTOLIX_CHECK(sources.size() <= kMostInputs);
  const Hardware& hardware = target.hardware;
  Nest nest = start_nest(chunk, destination, hardware);
  if (terms_.front().pixel_scaling) return nests_by_pixel(nest, sources, destination, hardware);

  std::vector<Loop> loops;
  for (const int axis : kAxes) {
    Loop& loop = loops.emplace_back(Loop{chunk.output[axis].count, destination.stride[axis]});
    for (size_t i = 0; i < sources.size(); ++i) {
      loop.sources[i] = sources[i].box[axis].count > 1 ? sources[i].stride[axis] : 0;
    }
  }
  loops = merge(std::move(loops));

  Cheapest cheapest(target);
  if (hardware.wide_lanes && is_copy()) {
    if (const std::optional<Transposition> copy = as_transposition(loops, sources[0].address)) {
      cheapest.consider(transposing_nests(*copy, nest, terms_.front().encoding, hardware));
    }
  }

  // The lanes take the innermost loop if every operand is dense along it. Else bytes go singly.
  int64_t run = 1;
  if (!loops.empty() && loops[0].destination == 1 &&
      std::all_of(loops[0].sources.begin(), loops[0].sources.begin() + std::ssize(sources),
                  [](int64_t stride) { return stride == 1; })) {
    run = loops[0].count;
    loops.erase(loops.begin());
  }
  const bool run_on_x = loops.size() < 2;
  std::ranges::stable_sort(loops, std::greater{}, &Loop::count);
  loops.resize(3);
  const Loop& y = loops[run_on_x ? 0 : 1];
  const Loop& outer = loops[2];

  nest.count_y = y.count;
  nest.y_stride = y.destination;
  Loop x = loops[0];
  if (run_on_x) {
    nest.groups = 1;
    nest.spread_over_x(run, hardware.columns);
    x.sources.fill(nest.lanes);
  } else {
    nest.spread_over_groups(run, hardware.columns);
    nest.count_x = x.count;
    nest.x_stride = x.destination;
  }

  std::vector<Nest> nests(outer.count, nest);
  for (int64_t index = 0; index < outer.count; ++index) {
    nests[index].destination += index * outer.destination;
    for (const Term& term : terms_) {
      Sweep& sweep = nests[index].sweeps.emplace_back(sweep_of(term));
      if (term.operand == Term::kNoOperand) continue;
      sweep.source = sources[term.operand].address + index * outer.sources[term.operand];
      sweep.group_stride = nest.lanes;
      sweep.y.stride = y.sources[term.operand];
      sweep.x.stride = x.sources[term.operand];
    }
  }
  std::vector<Nest> reusing;
  if (outer.count == 1) reusing = with_sums_reused(nests.front(), hardware);
  cheapest.consider(std::move(nests));
  if (!reusing.empty()) cheapest.consider(std::move(reusing));
  return cheapest.take();
}

std::unique_ptr<Layer> make_copy(const View& from, const View& to) {
  auto copy = std::make_unique<Elementwise>(std::vector{Term{}});
  copy->inputs = {from};
  copy->output = to;
  return copy;
}

Nest copy_nest(int64_t from, int64_t to, int64_t bytes, const Hardware& hardware) {
  Nest nest;
  nest.destination = to;
  nest.spread_over_x(bytes, hardware.columns);
  Sweep& sweep = nest.sweeps.emplace_back();
  sweep.source = from;
  sweep.x.stride = nest.lanes;
  return nest;
}

}  // namespace systolix
