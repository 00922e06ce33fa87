#include "tests/support/random_program.h"

#include <algorithm>
#include <random>
#include <utility>

namespace systolix {
namespace {

using isa::Compute;
using isa::ComputeOp;
using isa::Transfer;
using isa::TransferOp;

// The outputs begin with room for the random stores.
constexpr int kStoreArea = 3 * isa::kRegionAlignment;

// The bytes that strided loops touch, relative to their first.
struct Extent {
  int low = 0;
  int high = 0;  // exclusive

  Extent& loop(int count, int stride) {
    (stride < 0 ? low : high) += (count - 1) * stride;
    return *this;
  }
  int size() const { return high - low; }
};

// Bit masks of banks.
struct Banks {
  uint32_t read = 0;
  uint32_t written = 0;

  bool meets(Banks other) const { return ((read | written) & (other.read | other.written)) != 0; }
};

class Generator {
 public:
  Generator(const Target& target, uint32_t seed) : hardware_(target.hardware), random_(seed) {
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
         .init = isa::Init::kZero},
        {banks(0, 32 + hardware_.width()), 0});
    for (int i = 0; i < instructions; ++i) {
      if (one_in(3)) {
        add_transfer();
      } else if (one_in(20)) {
        add_set_table();
      } else if (one_in(20)) {
        add(Compute{}, {});
      } else {
        add_compute();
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
  int place(Extent extent, int size) { return between(-extent.low, size - extent.high); }

  uint32_t banks(int first, int end) const {
    return (2U << (end - 1) / hardware_.bank_bytes) - (1U << first / hardware_.bank_bytes);
  }

  // The tokens to take so that every one of `others` that meets `used` has finished, now and then
  // with some to spare.
  int take_tokens(const std::vector<Banks>& others, Banks used, int& taken) {
    int needed = static_cast<int>(others.size());
    while (needed > taken && !others[needed - 1].meets(used) && !one_in(16)) --needed;
    return needed - std::exchange(taken, needed);
  }

  void add(Transfer op) {
    if (op.op != TransferOp::kWait) {
      const bool loads = op.op == TransferOp::kLoad;
      const Banks used{banks(op.address, op.address + op.length * op.rows * op.planes), 0};
      const auto meets = [&](Banks other) { return other.meets(used); };
      op.compute_tokens = take_tokens(computes_, used, computes_taken_);
      if (loads) {
        op.after_stores |= op.region == isa::Region::kOutputs ||
                           std::any_of(stores_.begin() + stores_over_, stores_.end(), meets);
      } else {
        op.after_loads |=
            reads_outputs_ || std::any_of(loads_.begin() + loads_over_, loads_.end(), meets);
      }
      if (op.after_loads) loads_over_ = static_cast<int>(loads_.size());
      if (op.after_stores) stores_over_ = static_cast<int>(stores_.size());
      reads_outputs_ = loads && (reads_outputs_ || op.region == isa::Region::kOutputs);
      (loads ? loads_ : stores_).push_back(used);
    }
    program_.streams.transfers.push_back(op);
  }

  void add(Compute op, Banks used) {
    op.load_tokens = take_tokens(loads_, used, loads_taken_);
    op.store_tokens = take_tokens(stores_, used, stores_taken_);
    const int most = op.op == ComputeOp::kSetTable ? 0 : between(0, Compute::kMaxOverlap);
    for (auto earlier = computes_.rbegin();
         op.overlap < most && earlier != computes_.rend() && (earlier->written & used.read) == 0;
         ++earlier) {
      ++op.overlap;
    }
    computes_.push_back(used);
    program_.streams.computes.push_back(op);
  }

  void add_transfer() {
    Transfer op{.op = static_cast<TransferOp>(one_in(12) ? 0 : between(1, 2)),
                .after_loads = one_in(8),
                .after_stores = one_in(8)};
    op.region =
        op.op == TransferOp::kLoad && !one_in(4) ? isa::Region::kInputs : isa::Region::kOutputs;
    Extent external;
    do {
      op.length = between(1, one_in(4) ? 3000 : 3 * hardware_.width());
      op.rows = count_up_to(12);
      op.planes = count_up_to(4);
      op.row_stride = one_in(4) ? op.length : stride_up_to(300);
      op.plane_stride = stride_up_to(2000);
      external = Extent{0, op.length}.loop(op.rows, op.row_stride).loop(op.planes, op.plane_stride);
    } while (external.size() > kStoreArea || op.length * op.rows * op.planes > 4096);
    op.offset = place(external, kStoreArea);
    op.address = place({0, op.length * op.rows * op.planes}, hardware_.scratchpad_bytes);
    add(op);
  }

  void add_set_table() {
    LookupTable table;
    for (uint8_t& entry : table) entry = between(0, 255);
    program_.add_table(table);
    program_.end_tile();
    add({.op = ComputeOp::kSetTable}, {});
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
    op.fraction_y = between(0, Compute::kMaxFractionY);
    op.fraction_y_step = between(0, Compute::kMaxFractionYStep);
    op.fraction_x = between(0, Compute::kMaxFractionX);
    op.fraction_x_step = between(0, Compute::kMaxFractionXStep);
    op.lanes = one_in(2) ? hardware_.columns : between(1, hardware_.columns);
    op.tail_lanes = between(1, hardware_.columns);
    op.tail_on_x = one_in(3);
    op.output_x_stride = one_in(2) ? op.groups * op.lanes : stride_up_to(stride);
    op.output_y_stride = one_in(2) ? op.count_x * op.output_x_stride : stride_up_to(stride);
  }

  void choose_window(Compute& op) {
    op.y_rows = between(0, one_in(4) ? Compute::kMaxYRows : 2);
    op.tap_rows = between(0, one_in(4) ? Compute::kMaxTapRows : 2);
    const int rows = Extent{0, 1}.loop(op.count_y, op.y_rows).loop(op.taps_y, op.tap_rows).high;
    const int columns = columns_read(op).high;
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
    if (one_in(4)) op.output_max = int8();
    op.output_unsigned = one_in(3);
    op.lookup = one_in(4);
  }

  Extent columns_read(const Compute& op) const {
    return Extent{0, hardware_.width()}
        .loop(op.groups, op.group_stride)
        .loop(op.taps_x, op.tap_x_stride)
        .loop(op.count_x, op.x_stride);
  }

  void add_compute() {
    const int size = hardware_.scratchpad_bytes;
    Compute op;
    op.op = static_cast<ComputeOp>(one_in(2) ? between(2, 3) : between(4, 9));
    choose_arithmetic(op);
    Extent reads;
    Extent writes;
    bool fits = false;
    while (!fits) {
      choose_loops(op);
      reads = columns_read(op).loop(op.taps_y, op.tap_y_stride).loop(op.count_y, op.y_stride);
      if (op.op == ComputeOp::kInterpolate) {
        reads.loop(op.count_y + 1, op.tap_y_stride).loop(op.count_x + 1, op.tap_x_stride);
      }
      writes = Extent{0, hardware_.columns}
                   .loop(op.groups, op.lanes)
                   .loop(op.count_y, op.output_y_stride)
                   .loop(op.count_x, op.output_x_stride);
      const bool streams = op.finish && op.init != isa::Init::kKeep && op.taps_y * op.taps_x == 1;
      if (std::max(reads.size(), writes.size()) > size) continue;
      op.source = place(reads, size);
      op.destination = place(writes, size);
      fits = (streams || op.count_y * op.count_x <= hardware_.accumulator_depth) &&
             (op.source + reads.high <= op.destination + writes.low ||
              op.destination + writes.high <= op.source + reads.low);
    }
    choose_window(op);
    add_weights(op);
    add(op, {banks(op.source + reads.low, op.source + reads.high),
             op.finish ? banks(op.destination + writes.low, op.destination + writes.high) : 0});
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
    const bool is_array = op.op == ComputeOp::kConvolve || op.op == ComputeOp::kDepthwise;
    const bool is_small = op.op >= ComputeOp::kMaximum || std::abs(op.scalar) <= 2;
    return 31 + (is_array                ? between(6, 11)
                 : is_small && one_in(2) ? between(-1, 3)
                                         : between(18, 25));
  }

  void add_weights(const Compute& op) {
    const int taps = op.taps_y * op.taps_x;
    for (int tile = 0; tile < op.groups * taps; ++tile) {
      for (int row = 0; row < hardware_.rows && op.op <= ComputeOp::kDepthwise; ++row) {
        const bool is_used =
            op.op == ComputeOp::kConvolve ||
            (row / hardware_.line_taps <= op.lead_y && row % hardware_.line_taps <= op.lead_x);
        program_.add_row(lanes([&] { return is_used ? int8() : op.zero; }));
      }
      if (tile % taps == 0 && op.init == isa::Init::kBias) {
        program_.add_biases(lanes(
            [&] { return one_in(8) ? between(INT32_MIN, INT32_MAX) : between(-20'000, 20'000); }));
      }
      if (tile % taps == taps - 1 && op.finish &&
          (op.scale == isa::Scale::kPerGroup || (op.scale == isa::Scale::kShared && tile < taps))) {
        // A power of two makes ties common.
        const auto multipliers = lanes([&] { return one_in(3) ? 1 << 30 : between(0, INT32_MAX); });
        program_.add_scales(multipliers, lanes([&] { return shift_for(op); }));
      }
      program_.end_tile();
    }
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
  std::vector<Banks> loads_, stores_, computes_;
  int loads_taken_ = 0, stores_taken_ = 0, computes_taken_ = 0;  // as tokens
  int loads_over_ = 0, stores_over_ = 0;  // known to have finished, by later transfers
  bool reads_outputs_ = false;            // a load that may be under way does
};

}  // namespace

HandProgram random_program(const Target& target, uint32_t seed, int instructions) {
  return Generator(target, seed).generate(instructions);
}

}  // namespace systolix
