#include "sim/isa/lane_registers.h"

#include <bit>
#include <numeric>

#include "kernels/vectorized.h"

namespace systolix::isa_model {
namespace {

using isa::Compute;
using isa::RegisterMap;
using isa::Total;

int32_t start_of(Total total) { return total == Total::kMaximum ? INT32_MIN : 0; }

int64_t combined(Total total, int64_t a, int64_t b) {
  return total == Total::kMaximum ? std::max(a, b) : a + b;
}

int32_t addend_of(isa::Addend addend, int32_t word, int lane) {
  const auto bits = static_cast<uint32_t>(word);
  switch (addend) {
    case isa::Addend::kValue:
      return word;
    case isa::Addend::kLength:
      return static_cast<int32_t>(std::bit_width(bits));
    case isa::Addend::kBytes:
      return lane < 4 ? static_cast<int8_t>(bits >> 8 * lane) : 0;
    default:
      fail_internal("{} is no addend", name_of(addend));
  }
}

}  // namespace

void LaneRegisters::forget() {
  registers_.fill({});
  in_flight_ = {};
}

void LaneRegisters::check_runs(const Compute& op) {
  const auto run_of = [&](bool is_used, int first) {
    const Interval run = is_used ? register_run(op, first, hardware_) : Interval{};
    if (run.end > isa::kLaneRegisters) {
      fault("out-of-range", "its lines need lane registers {} to {}, but there are {}", run.begin,
            run.end - 1, isa::kLaneRegisters);
    }
    return run;
  };
  const Interval written = run_of(op.total != Total::kNone, op.total_register);
  for (const Interval read : {run_of(op.addend != isa::Addend::kNone, op.addend_register),
                              run_of(op.register_multiplies, op.multiplier_register),
                              run_of(op.register_shifts, op.shift_register),
                              run_of(op.op == isa::ComputeOp::kGather, op.origin_register),
                              run_of(op.continues_total, op.total_register)}) {
    for (const Interval total : {written, in_flight_}) {
      if (!read.overlaps(total) || read.begin == total.begin) continue;
      fault("illegal-instruction",
            "it reads lane registers from {} on, out of step with a total from {} on", read.begin,
            total.begin);
    }
  }
  if (written.empty()) return;
  in_flight_ = totals_every_step(op.register_map, op.count_x) ? written : Interval{};
}

Words LaneRegisters::read(const Compute& op, int first, int line) const {
  Words words = registers_[first + register_offset(op.register_map, line, hardware_.columns)];
  if (op.register_map == RegisterMap::kSpread) {
    const int lane = line % hardware_.columns;
    words.values.fill(int32_t{words.values[lane]});
    words.undefined = (words.undefined >> lane & 1) != 0 ? ~LaneMask{0} : 0;
  }
  return words;
}

void LaneRegisters::add_addend(const Compute& op, int line, Sums sums) const {
  Words addend = read(op, op.addend_register, line);
  for (int lane = 0; lane < hardware_.columns; ++lane) {
    addend.values[lane] = addend_of(op.addend, addend.values[lane], lane);
  }
  vectorized([&addend, sums] {
    for (int n = 0; n < sums.count; ++n) {
      int32_t* sum = sums.values[n];
      for_each_lane(sums.lanes(),
                    [&](int64_t c) { sum[c] = wrapping_add(sum[c], addend.values[c]); });
      sums.undefined[n] |= addend.undefined;
    }
  });
}

Words& LaneRegisters::total_register(const Compute& op, int line) {
  return registers_[op.total_register + register_offset(op.register_map, line, hardware_.columns)];
}

void LaneRegisters::begin_total(const Compute& op, int line) {
  LaneMask continuing = op.continues_total ? ~LaneMask{0} : 0;
  if (op.register_map == RegisterMap::kSpread) continuing &= LaneMask{1} << line % lanes();
  const Words& held = total_register(op, line);
  for (int lane = 0; lane < lanes(); ++lane) {
    totals_[lane] = (continuing >> lane & 1) != 0 ? held.values[lane] : start_of(op.total);
  }
  undefined_totals_ = held.undefined & continuing;
}

void LaneRegisters::end_total(const Compute& op, int line) {
  Words& held = total_register(op, line);
  if (op.register_map != RegisterMap::kSpread) {
    std::transform(totals_.begin(), totals_.begin() + lanes(), held.values.begin(), saturated);
    held.undefined = undefined_totals_;
    return;
  }
  const int lane = line % lanes();
  held.values[lane] = saturated(
      std::accumulate(totals_.begin(), totals_.begin() + lanes(), int64_t{start_of(op.total)},
                      [&](int64_t a, int64_t b) { return combined(op.total, a, b); }));
  held.undefined &= ~(LaneMask{1} << lane);
  held.undefined |= LaneMask{undefined_totals_ != 0} << lane;
}

void LaneRegisters::add_to_total(const Compute& op, int line, Sums sums) {
  const bool spans_lines = op.register_map == RegisterMap::kPass;
  if (line == 0 || !spans_lines) begin_total(op, line);
  for (int x = 0; x < sums.count; ++x) {
    const int used = !op.tail_on_x || x == sums.count - 1 ? op.tail_lanes : op.lanes;
    for (int lane = 0; lane < used; ++lane) {
      int64_t& total = totals_[lane];
      if (total == saturated(total)) total = combined(op.total, total, sums.values[x][lane]);
    }
    undefined_totals_ |= sums.undefined[x] & lane_range(0, used);
  }
  if (line == op.count_y - 1 || !spans_lines) end_total(op, line);
}

}  // namespace systolix::isa_model
