#include "scheduler/layers/elementwise.h"

#include <algorithm>
#include <cmath>

#include "core/support/error.h"
#include "kernels/merge_loops.h"
#include "scheduler/heuristics.h"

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

}  // namespace

bool Elementwise::fits_views() const {
  const auto broadcasts = [&](const View& input) {
    return std::ranges::equal(input.extent, output.extent,
                              [](int64_t in, int64_t out) { return in == out || in == 1; });
  };
  const auto has_operand = [&](const Term& term) {
    return term.operand >= Term::kNoOperand && term.operand < std::ssize(inputs);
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

std::vector<Nest> Elementwise::nests(const Chunk& chunk, std::span<const Placed> sources,
                                     const Placed& destination, const Target& target) const {
  SYSTOLIX_CHECK(sources.size() <= kMostInputs);
  std::vector<Loop> loops;
  for (const int axis : kAxes) {
    Loop& loop = loops.emplace_back(Loop{chunk.output[axis].count, destination.stride[axis]});
    for (size_t i = 0; i < sources.size(); ++i) {
      loop.sources[i] = sources[i].box[axis].count > 1 ? sources[i].stride[axis] : 0;
    }
  }
  loops = merge(std::move(loops));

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

  Nest nest = start_nest(chunk, destination, target.hardware);
  nest.count_y = y.count;
  nest.y_stride = y.destination;
  Loop x = loops[0];
  if (run_on_x) {
    nest.groups = 1;
    nest.spread_over_x(run, target.hardware.columns);
    x.sources.fill(nest.lanes);
  } else {
    nest.spread_over_groups(run, target.hardware.columns);
    nest.count_x = x.count;
    nest.x_stride = x.destination;
  }

  std::vector<Nest> nests(outer.count, nest);
  for (int64_t index = 0; index < outer.count; ++index) {
    nests[index].destination += index * outer.destination;
    for (const Term& term : terms_) {
      Sweep& sweep = nests[index].sweeps.emplace_back();
      sweep.op = term.op;
      sweep.is_unsigned = term.encoding.is_unsigned;
      sweep.zero = term.encoding.zero;
      sweep.scalar = term.scalar;
      if (term.operand == Term::kNoOperand) {
        sweep.has_window = true;  // an empty one
        sweep.pad = term.constant;
        continue;
      }
      sweep.source = sources[term.operand].address + index * outer.sources[term.operand];
      sweep.group_stride = nest.lanes;
      sweep.y.stride = y.sources[term.operand];
      sweep.x.stride = x.sources[term.operand];
    }
  }
  std::vector<Nest> reusing;
  if (outer.count == 1) reusing = with_sums_reused(nests.front(), target.hardware);
  Cheapest cheapest(target);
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
