#include "tests/support/random_program.h"

#include <algorithm>
#include <random>
#include <utility>

#include "core/isa/hazards.h"
#include "core/isa/pass_rows.h"
#include "core/isa/register_use.h"

namespace systolix {
namespace {

using isa::Compute;
using isa::ComputeOp;
using isa::Transfer;
using isa::TransferOp;

// The outputs begin with room for the random stores.
constexpr int kStoreArea = 3 * isa::kRegionAlignment;

class Generator {
 public:
  Generator(const Target& target, uint32_t seed)
      : hardware_(target.hardware), random_(seed), hazards_(hardware_) {
    program_.target = target;
  }

  HandProgram generate(int instructions) {
    const int size = hardware_.scratchpad_bytes;
    program_.input.resize(std::max(size, kStoreArea));
    for (uint8_t& byte : program_.input) byte = between(0, 255);
    program_.output_bytes = kStoreArea + size;

    add({.op = TransferOp::kLoad, .region = isa::Region::kInputs, .length = size});
    add_set_table();
    add({.op = ComputeOp::kAdd,
         .count_y = hardware_.accumulator_depth / 32,
         .count_x = 32,
         .x_stride = 1,
         .scalar = 3,
         .init = isa::Init::kZero});
    if (hardware_.wide_lanes) fill_registers();
    const int transfer_odds = between(1, 5);
    for (int i = 0; i < instructions; ++i) {
      if (between(0, 5) < transfer_odds) {
        add_transfer();
      } else if (one_in(20)) {
        add_set_table();
      } else if (one_in(20)) {
        add(Compute{});
      } else if (hardware_.wide_lanes && one_in(10)) {
        add_own_tile();
      } else {
        add_compute(any_operation());
      }
    }
    add({.op = TransferOp::kStore,
         .region = isa::Region::kOutputs,
         .offset = kStoreArea,
         .length = size});
    split_weight_fetches();
    return program_;
  }

 private:
  // The standard's distributions differ between libraries.
  int between(int64_t min, int64_t max) {
    return static_cast<int>(min + static_cast<int64_t>(random_() % (max - min + 1)));
  }
  bool one_in(int n) { return between(1, n) == 1; }
  int count_up_to(int max) { return one_in(3) ? 1 : between(1, max); }
  int stride_up_to(int max) { return between(one_in(4) ? -max : 0, max); }
  int int8() { return one_in(8) ? (one_in(2) ? -128 : 127) : between(-128, 127); }

  // Where to put bytes that lie at `extent` from there: often against an end, or near the last
  // place.
  int place(Interval extent, int size) {
    if (!one_in(3)) {
      last_place_ += between(-200, 200);
    } else {
      last_place_ = one_in(4) ? between(0, 1) * size : between(0, size);
    }
    last_place_ = static_cast<int>(std::clamp<int64_t>(last_place_, 0, size - extent.size()));
    return static_cast<int>(last_place_ - extent.begin);
  }

  // Now and then more than are needed.
  int take_tokens(int64_t needed, int64_t available, int64_t& taken) {
    const int64_t least = std::max(needed, taken);
    const int64_t total = one_in(8) ? between(least, available) : least;
    return static_cast<int>(total - std::exchange(taken, total));
  }

  void add(Transfer op) {
    const Finished needs = hazards_.add(op);
    op.compute_tokens = take_tokens(needs.computes, added_.computes, taken_.computes);
    op.after_loads |= needs.loads > drained_.loads;
    op.after_stores |= needs.stores > drained_.stores;
    if (op.after_loads) drained_.loads = added_.loads;
    if (op.after_stores) drained_.stores = added_.stores;
    if (op.op != TransferOp::kWait) ++(op.op == TransferOp::kLoad ? added_.loads : added_.stores);
    program_.streams.transfers.push_back(op);
  }

  void add(Compute op) {
    const Finished needs = hazards_.add(op);
    op.load_tokens = take_tokens(needs.loads, added_.loads, taken_.loads);
    op.store_tokens = take_tokens(needs.stores, added_.stores, taken_.stores);
    const int64_t most = std::min<int64_t>(added_.computes - needs.computes, Compute::kMaxOverlap);
    op.overlap = between(one_in(4) ? 0 : most, most);
    ++added_.computes;
    program_.streams.computes.push_back(op);
  }

  void add_transfer() {
    Transfer op{.op = static_cast<TransferOp>(one_in(12) ? 0 : between(1, 2)),
                .after_loads = one_in(8),
                .after_stores = one_in(8)};
    op.region =
        op.op == TransferOp::kLoad && !one_in(4) ? isa::Region::kInputs : isa::Region::kOutputs;
    do {
      op.length = between(1, one_in(4) ? 3000 : 3 * hardware_.width());
      op.rows = count_up_to(12);
      op.planes = count_up_to(4);
      op.row_stride = one_in(4) ? op.length : stride_up_to(300);
      op.plane_stride = stride_up_to(2000);
    } while (external_footprint(op).size() > kStoreArea || op.length * op.rows * op.planes > 4096);
    op.offset = place(external_footprint(op), kStoreArea);
    op.address = place(scratchpad_footprint(op), hardware_.scratchpad_bytes);
    add(op);
  }

  void add_set_table() {
    LookupTable table;
    for (uint8_t& entry : table) entry = between(0, 255);
    program_.add_table(table);
    program_.end_pass();
    add({.op = ComputeOp::kSetTable});
  }

  void choose_loops(Compute& op) {
    const int stride = 4 * hardware_.width();
    op.groups = count_up_to(3);
    op.taps_y = count_up_to(op.op == ComputeOp::kInterpolate ? 2 : 3);
    op.taps_x = count_up_to(op.op == ComputeOp::kInterpolate ? 2 : 3);
    op.count_y = count_up_to(6);
    op.count_x = count_up_to(one_in(4) ? 80 : 8);
    if (op.op == ComputeOp::kDepthwise) {
      op.lead_y = between(0, hardware_.lines - 1);
      op.lead_x = between(0, hardware_.line_taps - 1);
      op.skip_y = count_up_to(one_in(4) ? 8 : 2) - 1;
      op.skip_x = count_up_to(one_in(4) ? 8 : 2) - 1;
      op.count_y += op.lead_y;
      op.count_x += op.lead_x;
      if (op.lead_y > 0) op.count_x = std::min(op.count_x, isa::kLineDepth - hardware_.line_taps);
    }
    op.window = one_in(2);
    op.group_stride = between(0, stride);
    op.tap_y_stride = stride_up_to(stride);
    op.y_stride = stride_up_to(stride);
    op.tap_x_stride = op.window ? between(0, stride) : stride_up_to(stride);
    op.x_stride = op.window ? between(0, stride) : stride_up_to(stride);
    if (op.op == ComputeOp::kInterpolate) {
      op.fraction_y = between(0, Compute::kMaxFractionY);
      op.fraction_y_step = between(0, Compute::kMaxFractionYStep);
      op.fraction_x = between(0, Compute::kMaxFractionX);
      op.fraction_x_step = between(0, Compute::kMaxFractionXStep);
    }
    op.lanes = one_in(2) ? hardware_.columns : between(1, hardware_.columns);
    op.tail_lanes = between(1, hardware_.columns);
    op.tail_on_x = one_in(3);
    op.output_x_stride = one_in(2) ? op.groups * op.lanes : stride_up_to(stride);
    op.output_y_stride = one_in(2) ? op.count_x * op.output_x_stride : stride_up_to(stride);
  }

  void choose_window(Compute& op) {
    op.y_rows = between(0, op.count_y < 32 && one_in(4) ? Compute::kMaxYRows : 2);
    op.tap_rows = between(0, one_in(4) ? Compute::kMaxTapRows : 2);
    const int rows = (op.count_y - 1) * op.y_rows + (op.taps_y - 1) * op.tap_rows + 1;
    const int columns = hardware_.width() + (op.groups - 1) * op.group_stride +
                        std::abs((op.taps_x - 1) * op.tap_x_stride) +
                        std::abs((op.count_x - 1) * op.x_stride);
    op.first_row = between(0, rows / 3);
    op.end_row = between(rows * 2 / 3, rows + 1);
    op.first_column = between(0, columns / 3);
    op.end_column = between(columns * 2 / 3, columns + 1);
    op.pad = int8();
  }

  void choose_arithmetic(Compute& op) {
    op.source_unsigned = one_in(3);
    op.zero = int8();
    op.scalar = one_in(2) ? between(-2, 2) : between(-Compute::kMaxScalar - 1, Compute::kMaxScalar);
    op.init = static_cast<isa::Init>(between(0, 2));
    op.finish = !one_in(4);
    op.scale = static_cast<isa::Scale>(one_in(6) ? 0 : between(1, 2));
    op.rounding = static_cast<isa::Rounding>(between(0, 1));
    op.output_zero = int8();
    if (one_in(4)) op.output_min = int8();
    if (one_in(4)) op.output_max = between(op.output_min, 127);
    op.output_unsigned = one_in(3);
    op.lookup = one_in(4);
  }

  // False if the instruction does not fit the hardware, or would read what it writes.
  bool try_to_place(Compute& op) {
    const int size = hardware_.scratchpad_bytes;
    const bool streams = op.finish && op.init != isa::Init::kKeep && taps_of(op) == 1;
    const Interval reads = read_footprint(op, hardware_);
    const Interval writes = write_footprint(op);
    if ((!streams && op.count_y * op.count_x > hardware_.accumulator_depth) ||
        reads.size() + writes.size() > size) {
      return false;
    }
    op.source = place(reads, size);
    op.destination = std::max(0, place(writes, size));
    return !read_footprint(op, hardware_).overlaps(write_footprint(op));
  }

  // Runs that start at multiples of this, and are no longer, are always in step with each other.
  static constexpr int kRegisterRun = 16;

  void fill_registers() {
    for (int first = 0; first < isa::kLaneRegisters; first += kRegisterRun) {
      add({.op = ComputeOp::kAdd,
           .count_y = kRegisterRun,
           .source = first,
           .y_stride = 3,
           .scalar = between(1, 1 << first / 3),
           .init = isa::Init::kZero,
           .finish = true,
           .lanes = hardware_.columns,
           .tail_lanes = hardware_.columns,
           .uses_registers = true,
           .total = isa::Total::kSum,
           .total_register = first});
    }
  }

  void choose_registers(Compute& op) {
    const auto any_run = [&] {
      return kRegisterRun * between(0, isa::kLaneRegisters / kRegisterRun - 1);
    };
    op.uses_registers = true;
    op.register_map = static_cast<isa::RegisterMap>(between(0, 2));
    if (!op.own_tile && one_in(3)) {
      op.count_y = between(1, op.register_map == isa::RegisterMap::kLanes ? kRegisterRun : 80);
      op.count_x = count_up_to(3);
    }
    if (register_run(op, 0, hardware_).size() > kRegisterRun) {
      op.register_map = isa::RegisterMap::kPass;
    }
    if (op.op != ComputeOp::kBroadcast) op.addend = static_cast<isa::Addend>(between(0, 3));
    op.register_multiplies = one_in(3);
    op.register_shifts = one_in(4);
    for (int32_t* number : {&op.addend_register, &op.multiplier_register, &op.shift_register,
                            &op.origin_register, &op.total_register}) {
      *number = any_run();
    }
    if (one_in(2)) return;
    op.total = static_cast<isa::Total>(between(1, 3));
    op.continues_total = one_in(3);
    op.groups = op.taps_y = op.taps_x = 1;
    op.finish = true;
    op.lookup = false;
  }

  // What the operations of the wide lanes demand.
  void obey_wide_rules(Compute& op) {
    const bool loads_tile = op.own_tile && op.op == ComputeOp::kAdd;
    const bool gathers = op.op == ComputeOp::kGather;
    if (loads_tile) {
      op.count_y = hardware_.rows;
      op.count_x = 1;
    }
    if (loads_tile || gathers) op.groups = op.taps_y = op.taps_x = 1;
    const bool has_fractions = op.op == ComputeOp::kInterpolate;
    if (gathers || (op.op != ComputeOp::kDepthwise && !has_fractions && one_in(2))) {
      choose_registers(op);
    }
    if (gathers) {
      op.init = isa::Init::kKeep;
      op.finish = true;
    }
    if (op.op == ComputeOp::kTranspose) {
      // Its upper lanes are undefined, and must reach neither accumulators nor results.
      op.count_x = count_up_to(hardware_.transposer_size());
      op.taps_y = op.taps_x = 1;
      op.finish = true;
      op.lanes = between(1, op.count_x);
      op.tail_lanes = between(1, op.count_x);
    }
  }

  ComputeOp any_operation() {
    const ComputeOp last = hardware_.wide_lanes ? ComputeOp::kGather : ComputeOp::kMinimum;
    return static_cast<ComputeOp>(one_in(2) ? between(2, 3) : between(4, static_cast<int>(last)));
  }

  void add_own_tile() {
    add_compute(ComputeOp::kAdd, true);
    for (int uses = count_up_to(3); uses > 0; --uses) add_compute(ComputeOp::kConvolve, true);
  }

  void add_compute(ComputeOp kind, bool own_tile = false) {
    Compute op;
    do {
      op = {.op = kind, .own_tile = own_tile};
      choose_arithmetic(op);
      choose_loops(op);
      if (hardware_.wide_lanes) obey_wide_rules(op);
      choose_window(op);
    } while (!try_to_place(op));
    for (int64_t pass = 0; pass < op.groups * taps_of(op); ++pass) {
      add_weights(op, pass_rows(op, pass / taps_of(op), pass % taps_of(op)));
    }
    add(op);
  }

  template <typename Choose>
  std::vector<int> lanes(Choose choose) {
    std::vector<int> values(hardware_.columns);
    std::generate(values.begin(), values.end(), choose);
    return values;
  }

  // Mostly a shift that leaves typical sums unclamped, and now and then any.
  int shift_for(const Compute& op) {
    if (one_in(8)) return between(0, 63);
    if (uses_array(op.op)) return between(37, 42);
    const bool is_small = op.op >= ComputeOp::kMaximum || std::abs(op.scalar) <= 2;
    return is_small && one_in(2) ? between(30, 34) : between(49, 56);
  }

  void add_weights(const Compute& op, PassRows rows) {
    for (int row = 0; rows.weights && row < hardware_.rows; ++row) {
      const bool is_used =
          op.op == ComputeOp::kConvolve ||
          (row / hardware_.line_taps <= op.lead_y && row % hardware_.line_taps <= op.lead_x);
      program_.add_row(lanes([&] { return is_used ? int8() : op.zero; }));
    }
    if (rows.bias) {
      program_.add_biases(lanes(
          [&] { return one_in(8) ? between(INT32_MIN, INT32_MAX) : between(-20'000, 20'000); }));
    }
    if (rows.scale) {
      // A power of two makes ties common.
      const auto multipliers = lanes(
          [&] { return one_in(3) ? 1 << 30 : between(one_in(4) ? INT32_MIN : 0, INT32_MAX); });
      program_.add_scales(multipliers, lanes([&] { return shift_for(op); }));
    }
    program_.end_pass();
  }

  void split_weight_fetches() {
    const int word = hardware_.weight_word();
    for (int64_t offset = 0, end = std::ssize(program_.weights); offset < end;) {
      const int64_t length = std::min(end - offset, int64_t{count_up_to(300)} * word);
      program_.streams.weights.push_back({offset, length});
      offset += length;
    }
  }

  Hardware hardware_;
  std::mt19937_64 random_;
  HandProgram program_;
  HazardTracker hazards_;
  Finished added_;
  Finished taken_;    // as tokens
  Finished drained_;  // by after_loads and after_stores
  int last_place_ = 0;
};

}  // namespace

HandProgram random_program(const Target& target, uint32_t seed, int instructions) {
  return Generator(target, seed).generate(instructions);
}

}  // namespace systolix
