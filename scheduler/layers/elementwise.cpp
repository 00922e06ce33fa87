#include "scheduler/layers/elementwise.h"

#include <algorithm>
#include <cmath>

#include "core/support/error.h"
#include "kernels/merge_loops.h"
#include "scheduler/heuristics.h"
#include "scheduler/layers/pixelwise.h"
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

}  // namespace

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

bool terms_fit(const std::vector<Term>& terms, const std::vector<View>& inputs,
               const Extent& extent) {
  const auto broadcasts = [&](const View& input) {
    return std::ranges::equal(input.extent, extent,
                              [](int64_t in, int64_t out) { return in == out || in == 1; });
  };
  const auto has_operand = [&](const Term& term) {
    if (term.operand < Term::kNoOperand || term.operand >= std::ssize(inputs)) return false;
    return !term.pixel_scaling || (&term == &terms.front() && terms.size() > 1 &&
                                   term.operand >= 0 && inputs[term.operand].extent[kC] == 1);
  };
  return !terms.empty() && inputs.size() <= kMostInputs &&
         std::ranges::all_of(inputs, broadcasts) && std::ranges::all_of(terms, has_operand);
}

bool Elementwise::fits_views() const { return terms_fit(terms_, inputs, output.extent); }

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

std::vector<Nest> Elementwise::nests(const Chunk& chunk, std::span<const Placed> sources,
                                     const Placed& destination, const Target& target) const {
  SYSTOLIX_CHECK(sources.size() <= kMostInputs);
  const Hardware& hardware = target.hardware;
  Nest nest = start_nest(chunk, destination, hardware);
  if (terms_.front().pixel_scaling)
    return nests_by_pixel(terms_, nest, sources, destination, hardware);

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
