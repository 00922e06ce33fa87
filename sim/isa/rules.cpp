#include "sim/isa/rules.h"

#include "core/isa/pass_rows.h"
#include "core/isa/register_use.h"
#include "sim/isa/lanes.h"

namespace systolix::isa_model {
namespace {

using isa::Compute;
using isa::ComputeOp;

template <typename... Args>
void require(bool condition, fmt::format_string<Args...> format, Args&&... args) {
  if (!condition) fault("illegal-instruction", format, std::forward<Args>(args)...);
}

void check_depthwise(const Compute& op, const Hardware& hardware) {
  require(op.lead_y < hardware.lines && op.lead_x < hardware.line_taps,
          "its kernel is {}x{}, but the array's is {}x{}", op.lead_y + 1, op.lead_x + 1,
          hardware.lines, hardware.line_taps);
  require(op.lead_y < op.count_y && op.lead_x < op.count_x, "it gives no result");
  const int longest = isa::kLineDepth - hardware.line_taps;
  require(op.lead_y == 0 || op.count_x <= longest, "count_x is {}, but a line buffer holds {}",
          op.count_x, longest);
}

void check_window(const Compute& op) {
  const int last_row = (op.count_y - 1) * op.y_rows + (op.taps_y - 1) * op.tap_rows;
  require(last_row <= Compute::kMaxEndRow, "its window reaches row {}", last_row);
  const int carries = (op.fraction_x + (op.count_x - 1) * op.fraction_x_step) >> isa::kFractionBits;
  int64_t low = 0;
  int64_t high = 0;
  for (const int64_t reach : {int64_t{op.groups - 1} * op.group_stride,
                              int64_t{op.taps_x - 1 + carries} * op.tap_x_stride,
                              int64_t{op.count_x - 1} * op.x_stride}) {
    (reach < 0 ? low : high) += reach;
  }
  require(low == 0 && high <= Compute::kMaxEndColumn, "its window reaches columns {} to {}", low,
          high);
}

void check_wide(const Compute& op, const Hardware& hardware) {
  require(hardware.wide_lanes, "it needs wide_lanes, which its target lacks");
  const bool has_one_pass = op.groups * taps_of(op) == 1;
  require(!op.uses_registers || (computes(op.op) && op.op != ComputeOp::kDepthwise &&
                                 op.op != ComputeOp::kInterpolate),
          "{} cannot use registers", name_of(op.op));
  require(op.total == isa::Total::kNone || (has_one_pass && op.finish && !op.lookup),
          "a total needs one pass that finishes, and no lookup");
  require(!op.own_tile || op.op == ComputeOp::kConvolve ||
              (op.op == ComputeOp::kAdd && has_one_pass && op.count_y == hardware.rows &&
               op.count_x == 1),
          "own_tile needs a convolve, or an add with one pass of {} lines of one pixel",
          hardware.rows);
  require(op.op != ComputeOp::kTranspose || op.count_x <= hardware.transposer_size(),
          "count_x is {}, but the transposer holds {}", op.count_x, hardware.transposer_size());
  require(op.op != ComputeOp::kBroadcast || op.addend == isa::Addend::kNone,
          "broadcast has no addend");
  require(op.op != ComputeOp::kGather ||
              (has_one_pass && op.init == isa::Init::kKeep && op.finish && op.uses_registers),
          "gather needs one pass, init=keep, finish and uses_registers");
}

}  // namespace

void check_rules(const Compute& op, const Hardware& hardware) {
  if (needs_wide_lanes(op)) check_wide(op, hardware);
  if (!computes(op.op)) {
    require(std::max({op.groups, op.taps_y, op.taps_x, op.count_y, op.count_x}) == 1 &&
                op.init == isa::Init::kKeep && !op.finish,
            "it must have counts of 1, init=keep and no finish");
  }
  if (op.op == ComputeOp::kDepthwise) {
    check_depthwise(op, hardware);
  } else {
    require((op.lead_y | op.lead_x | op.skip_y | op.skip_x) == 0,
            "only depthwise has leads and skips");
  }
  require(op.op == ComputeOp::kInterpolate || (op.fraction_y_step | op.fraction_x_step) == 0,
          "only interpolate steps its fractions");
  if (op.window) check_window(op);
  if (op.finish) {
    require(op.output_min <= op.output_max, "output_min is above output_max");
    require(std::max(op.lanes, op.tail_lanes) <= hardware.columns,
            "it writes more lanes than the array's {} columns", hardware.columns);
  }
  const bool uses_accumulators =
      !op.finish || op.init == isa::Init::kKeep || op.taps_y * op.taps_x > 1;
  const int64_t results = result_lines(op) * result_pixels(op);
  if (uses_accumulators && op.op != ComputeOp::kGather && results > hardware.accumulator_depth) {
    fault("out-of-range", "its {} results overflow the {} accumulators", results,
          hardware.accumulator_depth);
  }
}

}  // namespace systolix::isa_model
