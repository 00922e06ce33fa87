#include "sim/isa/compute_engine.h"

#include <bit>

#include "core/isa/pass_rows.h"
#include "kernels/vectorized.h"
#include "sim/isa/rules.h"
#include "sim/isa/vector_lanes.h"

namespace systolix::isa_model {
namespace {

using isa::Compute;
using isa::ComputeOp;

// Steps worked on at once: enough to spread the overhead of short lines, and few enough to stay in
// the processor's first cache.
constexpr int kStepsAtOnce = 128;

bool starts(const Compute& op, Pass pass) {
  return pass.tap_y == 0 && pass.tap_x == 0 && op.init != isa::Init::kKeep;
}

bool finishes(const Compute& op, Pass pass) {
  return pass.tap_y == op.taps_y - 1 && pass.tap_x == op.taps_x - 1 && op.finish;
}

}  // namespace

ComputeEngine::ComputeEngine(const Hardware& hardware, Scratchpad& scratchpad)
    : hardware_(hardware),
      lanes_(padded_lanes(std::max(hardware.rows, hardware.columns))),
      scratchpad_(scratchpad),
      array_(hardware),
      registers_(hardware),
      operands_(std::max(Compute::kMaxCountX, kStepsAtOnce + hardware.lines * isa::kLineDepth),
                lanes_),
      accumulators_(hardware.accumulator_depth, lanes_),
      results_(Compute::kMaxCountX, lanes_) {}

void ComputeEngine::start_run() {
  accumulators_.forget();
  array_.forget_own_tile();
  output_stage_.forget_table();
  registers_.forget();
  steps_ = 0;
}

void ComputeEngine::execute(const Compute& op, WeightStream& stream) {
  check_rules(op, hardware_);
  if (op.op == ComputeOp::kWait) return;
  if (op.op == ComputeOp::kSetTable) {
    output_stage_.take_table(stream);
    stream.end_pass();
    return;
  }
  if (op.scale == isa::Scale::kUnit) output_stage_.use_unit_scale(op);
  if (op.uses_registers) registers_.check_runs(op);
  if (op.own_tile && op.op == ComputeOp::kConvolve) array_.use_own_tile();
  for (Pass pass; pass.group < op.groups; ++pass.group) {
    for (pass.tap_y = 0; pass.tap_y < op.taps_y; ++pass.tap_y) {
      for (pass.tap_x = 0; pass.tap_x < op.taps_x; ++pass.tap_x) {
        take_rows(op, pass, stream);
        op.op == ComputeOp::kDepthwise ? run_depthwise_pass(op, pass) : run_pass(op, pass);
        steps_ += int64_t{op.count_y} * op.count_x;
      }
    }
  }
}

void ComputeEngine::take_rows(const Compute& op, Pass pass, WeightStream& stream) {
  const PassRows rows = pass_rows(op, pass.group, pass.tap_y * op.taps_x + pass.tap_x);
  if (rows.weights) array_.take_weights(op, stream);
  if (rows.bias) biases_ = stream.take_words();
  if (rows.scale) output_stage_.take_scales(stream, op.rounding);
  stream.end_pass();
}

void ComputeEngine::run_pass(const Compute& op, Pass pass) {
  const int lines_at_once = std::max(kStepsAtOnce / op.count_x, 1);
  for (int y = 0; y < op.count_y; y += lines_at_once) {
    const int lines = std::min(lines_at_once, op.count_y - y);
    const Operands steps = operands_.part(0, lines * op.count_x);
    read_lines(op, pass, y, scratchpad_, steps);
    const Sums sums = begin_sums(op, pass, y, lines);
    if (op.uses_registers) begin_from_registers(op, y, steps, sums);
    if (op.op == ComputeOp::kConvolve) {
      array_.convolve(steps, sums);
    } else if (op.op != ComputeOp::kGather) {
      if (op.own_tile) array_.take_own_rows(op, y, steps);
      combine(op, pass, y, starts(op, pass), steps, sums);
    }
    if (!finishes(op, pass)) continue;
    op.uses_registers ? finish_with_registers(op, pass.group, y, sums)
                      : write(op, pass.group, y, sums);
  }
}

void ComputeEngine::begin_from_registers(const Compute& op, int first_line, Operands steps,
                                         Sums sums) {
  for (int n = 0, y = first_line; n < sums.count; n += op.count_x, ++y) {
    const Sums line = sums.part(n, op.count_x);
    if (op.op == ComputeOp::kGather) {
      gather(registers_.read(op, op.origin_register, y), accumulators_.part(0, isa::kGatherEntries),
             hardware_.columns, steps.part(n, op.count_x), line);
    }
    if (op.addend != isa::Addend::kNone) registers_.add_addend(op, y, line);
  }
}

void ComputeEngine::finish_with_registers(const Compute& op, int group, int first_line, Sums sums) {
  for (int n = 0, y = first_line; n < sums.count; n += op.count_x, ++y) {
    const Sums line = sums.part(n, op.count_x);
    if (op.register_multiplies || op.register_shifts) {
      const LaneMask undefined = output_stage_.use_registers(op, registers_, y);
      for (int x = 0; x < line.count; ++x) line.undefined[x] |= undefined;
    }
    if (op.total == isa::Total::kNone) {
      write(op, group, y, line);
    } else {
      output_stage_.scale_for_total(op, line);
      registers_.add_to_total(op, y, line);
    }
  }
}

// As in the line buffers, a line is read only once, for results may since have overwritten it.
void ComputeEngine::run_depthwise_pass(const Compute& op, Pass pass) {
  const auto source_lines = [&](int first, int count) {
    return operands_.part(first * op.count_x, count * op.count_x);
  };
  const int step = op.skip_y + 1;
  const auto results = static_cast<int>(result_lines(op));
  const int lines_at_once = std::max(kStepsAtOnce / (op.count_x * step), 1);
  for (int y = 0, kept = 0; y < results; y += lines_at_once) {
    const int lines = std::min(lines_at_once, results - y);
    const int needed = (lines - 1) * step + op.lead_y + 1;
    read_lines(op, pass, y * step + kept, scratchpad_, source_lines(kept, needed - kept));
    const Sums sums = begin_sums(op, pass, y, lines);
    array_.filter(op, source_lines(0, needed), sums);
    if (finishes(op, pass)) write(op, pass.group, y, sums);
    kept = std::max(needed - lines * step, 0);
    source_lines(needed - kept, kept).copy_to(source_lines(0, kept));
  }
}

// Where the pass adds up some lines of its results. A finishing pass leaves the accumulators as
// they were.
Sums ComputeEngine::begin_sums(const Compute& op, Pass pass, int first_line, int lines) {
  const auto width = static_cast<int>(result_pixels(op));
  const int first = first_line * width;
  const int count = lines * width;
  const Sums sums = finishes(op, pass) ? results_.part(0, count) : accumulators_.part(first, count);
  if (starts(op, pass)) {
    static constexpr Lanes<int32_t> kZeros{};
    vectorized([=, initial = (op.init == isa::Init::kBias ? biases_ : kZeros).data()] {
      for (int n = 0; n < count; ++n) {
        for_each_lane(sums.lanes(), [=](int64_t c) { sums.values[n][c] = initial[c]; });
      }
    });
    std::fill_n(sums.undefined, count, 0);
  } else if (finishes(op, pass) && op.op != ComputeOp::kGather) {
    accumulators_.part(first, count).copy_to(sums);
  }
  return sums;
}

void ComputeEngine::write(const Compute& op, int group, int first_line, Sums sums) {
  const Rows<const uint8_t> bytes = output_stage_.convert(op, sums);
  const int64_t width = result_pixels(op);
  for (int n = 0, y = first_line; n < sums.count; ++y) {
    int64_t address = op.destination + int64_t{group} * op.lanes + int64_t{y} * op.output_y_stride;
    for (int x = 0; x < width; ++x, ++n, address += op.output_x_stride) {
      const bool is_tail =
          op.tail_on_x ? x * (op.skip_x + 1) == op.count_x - 1 : group == op.groups - 1;
      const int lanes = is_tail ? op.tail_lanes : op.lanes;
      if (address < 0 || address + lanes > scratchpad_.size()) {
        fault("out-of-range", "it writes {} bytes at {}, outside the scratchpad's {}", lanes,
              address, scratchpad_.size());
      }
      if (const LaneMask undefined = sums.undefined[n] & lane_range(0, lanes); undefined != 0) {
        fault("undefined-value",
              "the byte that it writes at {} depends on one that was never written or lies outside "
              "the scratchpad, or on an accumulator that was never set",
              address + std::countr_zero(undefined));
      }
      scratchpad_.write_lanes(address, bytes[n], lanes);
    }
  }
}

}  // namespace systolix::isa_model
