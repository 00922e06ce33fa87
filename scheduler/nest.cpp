#include "scheduler/nest.h"

#include <algorithm>

#include "core/isa/pass_rows.h"
#include "core/isa/register_use.h"
#include "core/support/arithmetic.h"
#include "core/support/error.h"

namespace systolix {
namespace {

using isa::Compute;

// What an instruction can express along one axis.
struct AxisLimits {
  int64_t steps;
  int64_t taps;
  int64_t window_step;
  int64_t window_reach;  // of the pixel loop, and again of the tap loop
};

// The window's fields must hold the furthest position read. Along y, the pixel loop and the tap
// loop may each use half of their range. Along x, the groups and the lanes need a third too.
constexpr AxisLimits kLimitsY{Compute::kMaxCountY, Compute::kMaxTapsY,
                              std::min(Compute::kMaxYRows, Compute::kMaxTapRows),
                              Compute::kMaxEndRow / 2};
constexpr AxisLimits kLimitsX{Compute::kMaxCountX, Compute::kMaxTapsX, Compute::kMaxEndColumn,
                              Compute::kMaxEndColumn / 3};

int64_t longest_loop(int64_t field_limit, bool has_window, int64_t window_step,
                     const AxisLimits& limits) {
  if (!has_window || window_step == 0) return field_limit;
  if (window_step > limits.window_step) return 1;
  return std::min(field_limit, limits.window_reach / window_step + 1);
}

int64_t most_taps(const Sweep& sweep, const SweepAxis& axis, const AxisLimits& limits) {
  if (sweep.own_weights) return 1;  // each tile is loaded by an instruction of its own
  return longest_loop(limits.taps, sweep.has_window, axis.window_tap_step, limits);
}

int64_t most_results(const Sweep& sweep, const SweepAxis& axis, int64_t steps,
                     const AxisLimits& limits) {
  steps = longest_loop(steps, sweep.has_window, axis.window_step, limits);
  return (steps - axis.lead - 1) / (axis.skip + 1) + 1;
}

struct Block {
  int64_t y = 0;
  int64_t x = 0;
};

// How many of the nest's results one instruction can make.
Block block_of(const Nest& nest, const Hardware& hardware) {
  const Sweep& first = nest.sweeps.front();
  const bool accumulates =
      nest.sweeps.size() > 1 || first.y.taps * first.x.taps > 1 || nest.shares_sums();
  const int64_t results = accumulates ? hardware.accumulator_depth : INT32_MAX;
  Block block{nest.count_y, std::min(nest.count_x, results)};
  for (const Sweep& sweep : nest.sweeps) {
    const int64_t line = sweep.y.lead > 0 ? isa::kLineDepth - hardware.line_taps : kLimitsX.steps;
    block.x = std::min(block.x, most_results(sweep, sweep.x, line, kLimitsX));
    block.y = std::min(block.y, most_results(sweep, sweep.y, kLimitsY.steps, kLimitsY));
  }
  block.x = even_part(nest.count_x, block.x);
  block.y = even_part(nest.count_y, std::min(block.y, results / block.x));
  return block;
}

// An instruction can loop over groups only if it holds all the taps of each.
int64_t groups_per_instruction(const Nest& nest) {
  const Sweep& sweep = nest.sweeps.front();
  const bool whole = nest.sweeps.size() == 1 && !sweep.own_weights &&
                     sweep.y.taps <= most_taps(sweep, sweep.y, kLimitsY) &&
                     sweep.x.taps <= most_taps(sweep, sweep.x, kLimitsX);
  return whole ? std::min<int64_t>(nest.groups, Compute::kMaxGroups) : 1;
}

Cost block_cost(const Nest& nest, Block block, const Target& target) {
  const Hardware& hardware = target.hardware;
  const int64_t rate = bus_rate(target);
  const auto pass = [&](const PassRows& rows, int64_t steps) {
    const int64_t bytes = rows.stream_bytes(hardware);
    return Cost{std::max({steps, int64_t{isa::kPrepareDelay + isa::kPrepareLead},
                          int64_t{rows.load_cycles(hardware)}, bytes / rate}),
                bytes};
  };

  // A short instruction cannot hide the fetching of the next.
  const int64_t turnaround = Compute::kBytes / rate + 2 + isa::kPrepareDelay + isa::kPrepareLead;
  Cost group;
  for (const Sweep& sweep : nest.sweeps) {
    const int64_t steps = sweep.y.steps_for(block.y) * sweep.x.steps_for(block.x);
    PassRows rows{.weights = uses_array(sweep.op) && !sweep.own_weights};
    int64_t passes = sweep.y.taps * sweep.x.taps;
    if (sweep.own_weights) {
      group.cycles += passes * std::max<int64_t>(hardware.rows, 2 * turnaround - steps);
      if (sweep.own_weights->input_zero != 0) group.cycles += isa::kRegisterLatency;
    }
    if (&sweep == &nest.sweeps.back()) {
      group += pass({.weights = rows.weights,
                     .bias = nest.init == isa::Init::kBias,
                     .scale = nest.finishes && nest.scale == isa::Scale::kPerGroup},
                    steps);
      --passes;
    }
    group += pass(rows, steps) * passes;
  }

  const int64_t instructions =
      ceil_div(nest.groups, groups_per_instruction(nest)) * std::ssize(nest.sweeps);
  Cost cost = group * nest.groups;
  cost.cycles = std::max(cost.cycles + instructions, instructions * turnaround);
  if (nest.has_total()) {
    cost.cycles =
        std::max(cost.cycles, register_wait(nest.registers->map, block.y, block.x, hardware));
  }
  return cost;
}

// The part of a sweep's axis that one instruction covers.
struct AxisPart {
  Span results;
  Span taps;
};

// That part, as instruction fields. A loop of one iteration gets no stride, which might not fit.
struct AxisFields {
  AxisFields(const SweepAxis& axis, const AxisPart& part, int64_t window_shift, int64_t window_end)
      : steps(static_cast<int32_t>(axis.steps_for(part.results.count))),
        taps(static_cast<int32_t>(part.taps.count)) {
    const int64_t first_step = part.results.begin * (axis.skip + 1);
    const int64_t position = axis.fraction + first_step * axis.fraction_step;
    fraction = static_cast<int32_t>(position & ((1 << isa::kFractionBits) - 1));
    offset = first_step * axis.stride +
             (part.taps.begin + (position >> isa::kFractionBits)) * axis.tap_stride;
    if (steps > 1) {
      stride = static_cast<int32_t>(axis.stride);
      window_step = static_cast<int32_t>(axis.window_step);
    }
    if (taps > 1 || axis.fraction_step != 0) tap_stride = static_cast<int32_t>(axis.tap_stride);
    if (taps > 1) window_tap_step = static_cast<int32_t>(axis.window_tap_step);
    window_shift += first_step * axis.window_step + part.taps.begin * axis.window_tap_step;
    first =
        static_cast<int32_t>(std::clamp<int64_t>(axis.window.begin - window_shift, 0, window_end));
    end = static_cast<int32_t>(std::clamp<int64_t>(axis.window.end - window_shift, 0, window_end));
  }

  int32_t steps, taps, fraction;
  int64_t offset;
  int32_t stride = 0, tap_stride = 0, window_step = 0, window_tap_step = 0, first, end;
};

// The fields that say what to read.
Compute read_fields(const Sweep& sweep, Span groups, const AxisPart& along_y,
                    const AxisPart& along_x) {
  const int64_t group_offset = groups.begin * sweep.group_stride;
  const AxisFields y(sweep.y, along_y, 0, Compute::kMaxEndRow);
  const AxisFields x(sweep.x, along_x, group_offset, Compute::kMaxEndColumn);
  Compute compute{.op = sweep.op,
                  .groups = static_cast<int32_t>(groups.count),
                  .taps_y = y.taps,
                  .taps_x = x.taps,
                  .count_y = y.steps,
                  .count_x = x.steps,
                  .group_stride = static_cast<int32_t>(groups.count > 1 ? sweep.group_stride : 0),
                  .tap_y_stride = y.tap_stride,
                  .tap_x_stride = x.tap_stride,
                  .y_stride = y.stride,
                  .x_stride = x.stride,
                  .source_unsigned = sweep.is_unsigned,
                  .zero = sweep.zero,
                  .scalar = sweep.op == isa::ComputeOp::kAdd ? sweep.scalar : 0,
                  .lead_y = static_cast<int32_t>(sweep.y.lead),
                  .lead_x = static_cast<int32_t>(sweep.x.lead),
                  .skip_y = static_cast<int32_t>(sweep.y.skip),
                  .skip_x = static_cast<int32_t>(sweep.x.skip),
                  .fraction_y = y.fraction,
                  .fraction_y_step = static_cast<int32_t>(sweep.y.fraction_step),
                  .fraction_x = x.fraction,
                  .fraction_x_step = static_cast<int32_t>(sweep.x.fraction_step)};
  compute.source = static_cast<int32_t>(sweep.source + group_offset + y.offset + x.offset);
  if (sweep.has_window) {
    compute.window = true;
    compute.pad = sweep.pad;
    compute.y_rows = y.window_step;
    compute.tap_rows = y.window_tap_step;
    compute.first_row = y.first;
    compute.end_row = y.end;
    compute.first_column = x.first;
    compute.end_column = x.end;
    // A sweep over nothing but padding may start too far away for the field.
    if (y.first == y.end || x.first == x.end) compute.source = 0;
  }
  return compute;
}

// The fields that say what to write.
void add_write_fields(Compute& compute, const Nest& nest, Span groups, Span y, Span x) {
  const bool has_tail = nest.tail_on_x ? x.end() == nest.count_x : groups.end() == nest.groups;
  compute.lanes = static_cast<int32_t>(nest.lanes);
  compute.tail_lanes = static_cast<int32_t>(has_tail ? nest.tail_lanes : nest.lanes);
  compute.tail_on_x = nest.tail_on_x;
  if (!compute.finish) return;
  compute.scale = nest.scale;
  compute.rounding = nest.finish.rounding;
  compute.output_zero = nest.finish.zero;
  compute.output_min = nest.finish.min;
  compute.output_max = nest.finish.max;
  compute.output_unsigned = nest.finish.is_unsigned;
  compute.lookup = nest.finish.lookup;
  compute.destination = static_cast<int32_t>(nest.destination + groups.begin * nest.lanes +
                                             y.begin * nest.y_stride + x.begin * nest.x_stride);
  compute.output_y_stride = static_cast<int32_t>(y.count > 1 ? nest.y_stride : 0);
  compute.output_x_stride = static_cast<int32_t>(x.count > 1 ? nest.x_stride : 0);
}

void add_register_fields(Compute& compute, const RegisterUse& use, bool is_first, Span x) {
  if (is_first) {
    compute.addend = use.addend;
    compute.addend_register = use.addend_register.first;
    compute.origin_register = use.origin.first;
  }
  if (compute.finish) {
    compute.register_multiplies = use.multiplier.has_value();
    compute.multiplier_register = use.multiplier.value_or(Register{}).first;
    compute.register_shifts = use.shift.has_value();
    compute.shift_register = use.shift.value_or(Register{}).first;
    compute.total = use.total;
    compute.total_register = use.total_register.first;
    compute.continues_total =
        use.total != isa::Total::kNone && (use.continues_total || x.begin > 0);
  }
  compute.uses_registers = is_first || compute.finish;
  if (compute.uses_registers) compute.register_map = use.map;
}

// Makes `convolve` use an own tile, and returns the instruction that loads it. That also totals
// what the input's zero point adds to each column's sums, in register 0, and the group's last
// pass takes it off again.
Compute load_own_tile(Compute& convolve, const Sweep& sweep, int64_t first_column, int64_t tile,
                      const Hardware& hardware) {
  const OwnWeights& weights = sweep.own_weights.value();
  const int64_t first_row = tile * hardware.rows;
  const auto rows =
      static_cast<int32_t>(std::min<int64_t>(hardware.rows, weights.rows - first_row));
  convolve.own_tile = true;
  if (convolve.finish && weights.input_zero != 0) {
    convolve.uses_registers = true;
    convolve.register_map = isa::RegisterMap::kPass;
    convolve.addend = isa::Addend::kValue;
  }
  return {.op = isa::ComputeOp::kAdd,
          .count_y = hardware.rows,
          .source =
              static_cast<int32_t>(weights.address + first_row * weights.row_stride + first_column),
          .y_stride = static_cast<int32_t>(rows > 1 ? weights.row_stride : 0),
          .source_unsigned = weights.is_unsigned,
          .window = true,
          .y_rows = 1,
          .end_row = rows,
          .end_column = convolve.tail_lanes,
          .pad = sweep.zero,
          .zero = sweep.zero,
          .scalar = -weights.input_zero,
          .init = isa::Init::kZero,
          .finish = true,
          .lanes = convolve.tail_lanes,
          .tail_lanes = convolve.tail_lanes,
          .own_tile = true,
          .uses_registers = true,
          .register_map = isa::RegisterMap::kPass,
          .total = isa::Total::kSum,
          .continues_total = convolve.init == isa::Init::kKeep};
}

// Every sweep over one set of accumulators.
void emit_block(const Nest& nest, Span groups, Span y, Span x, const Hardware& hardware,
                const InstructionSink& sink) {
  bool is_first = true;
  for (const Sweep& sweep : nest.sweeps) {
    for_each_part(sweep.y.taps, most_taps(sweep, sweep.y, kLimitsY), [&](Span taps_y) {
      for_each_part(sweep.x.taps, most_taps(sweep, sweep.x, kLimitsX), [&](Span taps_x) {
        Compute compute = read_fields(sweep, groups, {y, taps_y}, {x, taps_x});
        compute.init = is_first ? nest.init : isa::Init::kKeep;
        compute.finish = nest.finishes && &sweep == &nest.sweeps.back() &&
                         taps_y.end() == sweep.y.taps && taps_x.end() == sweep.x.taps;
        add_write_fields(compute, nest, groups, y, x);
        if (nest.registers) add_register_fields(compute, *nest.registers, is_first, x);
        if (sweep.own_weights) {
          sink(load_own_tile(compute, sweep, groups.begin * nest.lanes, taps_x.begin, hardware),
               {});
        }
        is_first = false;

        WeightRecipe recipe = sweep.weights;
        recipe.shared_scaling = nest.shared_scaling;
        recipe.first_group = groups.begin;
        recipe.first_tap_y = taps_y.begin;
        recipe.first_tap_x = taps_x.begin;
        sink(compute, recipe);
      });
    });
  }
}

}  // namespace

void Nest::spread_over_groups(int64_t bytes, int64_t width) {
  lanes = std::min(bytes, width);
  groups = ceil_div(bytes, lanes);
  tail_lanes = bytes - (groups - 1) * lanes;
}

void Nest::spread_over_x(int64_t bytes, int64_t width) {
  x_stride = lanes = std::min(bytes, width);
  count_x = ceil_div(bytes, lanes);
  tail_lanes = bytes - (count_x - 1) * lanes;
  tail_on_x = true;
}

Cost cost_of(const Nest& nest, const Target& target) {
  const Block full = block_of(nest, target.hardware);
  Cost cost;
  for (const auto& [y, lines] :
       {std::pair{full.y, nest.count_y / full.y}, {nest.count_y % full.y, 1}}) {
    for (const auto& [x, columns] :
         {std::pair{full.x, nest.count_x / full.x}, {nest.count_x % full.x, 1}}) {
      if (y > 0 && x > 0) cost += block_cost(nest, {y, x}, target) * (lines * columns);
    }
  }
  if (nest.is_setup) cost.setup_cycles = cost.cycles;
  return cost;
}

Cost cost_of(const std::vector<Nest>& nests, const Target& target) {
  Cost cost;
  for (const Nest& nest : nests) cost += cost_of(nest, target);
  return cost;
}

bool is_one_block(const Nest& nest, const Hardware& hardware) {
  const Block block = block_of(nest, hardware);
  return nest.groups == 1 && block.y == nest.count_y && block.x == nest.count_x;
}

void emit_instructions(const Nest& nest, const Hardware& hardware, const InstructionSink& sink) {
  SYSTOLIX_CHECK(!nest.shares_sums() || is_one_block(nest, hardware));
  const Block block = block_of(nest, hardware);
  // Each instruction counts its lines, and so its registers, from 0.
  SYSTOLIX_CHECK(!nest.registers || block.y == nest.count_y);
  for_each_part(nest.count_y, block.y, [&](Span y) {
    for_each_part(nest.count_x, block.x, [&](Span x) {
      for_each_part(nest.groups, groups_per_instruction(nest),
                    [&](Span groups) { emit_block(nest, groups, y, x, hardware, sink); });
    });
  });
}

}  // namespace systolix
