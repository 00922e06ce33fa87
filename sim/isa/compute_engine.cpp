#include "sim/isa/compute_engine.h"

#include <bit>

#include "core/tile_rows.h"
#include "sim/isa/array.h"
#include "sim/isa/rules.h"

namespace systolix::isa_model {
namespace {

using isa::Compute;
using isa::ComputeOp;

template <int Bits>
int64_t low_signed(int32_t value) {
  return (value << (32 - Bits)) >> (32 - Bits);
}

}  // namespace

ComputeEngine::ComputeEngine(const Hardware& hardware, std::span<uint8_t> scratchpad,
                             WeightStream& weights)
    : hardware_(hardware),
      lanes_(padded_lanes(hardware.columns)),
      scratchpad_(scratchpad),
      stream_(weights),
      weights_(static_cast<size_t>(hardware.rows) * lanes_),
      line_buffers_(std::max(Compute::kMaxCountX, hardware.lines * isa::kLineDepth)) {
  const auto undefined_sums = [&](size_t count) {
    return Sums{std::vector<int32_t>(count * lanes_), std::vector<LaneMask>(count, ~LaneMask{0})};
  };
  accumulators_ = undefined_sums(hardware.accumulator_depth);
  results_ = undefined_sums(Compute::kMaxCountX);
}

void ComputeEngine::execute(const Compute& op) {
  check_rules(op, hardware_);
  if (op.op == ComputeOp::kWait) return;
  if (op.op == ComputeOp::kSetTable) {
    output_stage_.take_table(stream_);
    stream_.end_tile();
    return;
  }
  if (op.scale == isa::Scale::kUnit) output_stage_.use_unit_scale();
  for (int group = 0; group < op.groups; ++group) {
    for (int tap_y = 0; tap_y < op.taps_y; ++tap_y) {
      for (int tap_x = 0; tap_x < op.taps_x; ++tap_x) run_tile(op, {group, tap_y, tap_x});
    }
  }
}

void ComputeEngine::run_tile(const Compute& op, Tile tile) {
  const bool starts = tile.tap_y == 0 && tile.tap_x == 0 && op.init != isa::Init::kKeep;
  const bool finishes = tile.tap_y == op.taps_y - 1 && tile.tap_x == op.taps_x - 1 && op.finish;
  const bool convolves = op.op == ComputeOp::kConvolve;
  const TileRows rows = tile_rows(op, tile.group, tile.tap_y * op.taps_x + tile.tap_x);
  if (rows.weights) take_weights(op);
  if (rows.bias) biases_ = take_words(stream_, hardware_.columns);
  if (rows.scale) output_stage_.take_scales(stream_, hardware_.columns);
  stream_.end_tile();

  const int count = results_in_line(op);
  for (int y = 0, result_y = 0; y < op.count_y; ++y) {
    const std::span<Operand> line = line_buffer(op, y);
    read_line(op, tile, y, convolves ? hardware_.rows : hardware_.columns, scratchpad_, line);
    if (y != op.lead_y + result_y * (op.skip_y + 1)) continue;

    // A finishing tile leaves the accumulators as they were.
    const SumLine sums =
        finishes ? slice(results_, 0, count) : slice(accumulators_, result_y * count, count);
    if (starts) {
      initialize(op, sums);
    } else if (finishes) {
      const SumLine kept = slice(accumulators_, result_y * count, count);
      std::copy_n(kept.values, count * lanes_, sums.values);
      std::copy_n(kept.undefined.begin(), count, sums.undefined.begin());
    }
    if (convolves) {
      convolve(line, sums);
    } else if (op.op == ComputeOp::kDepthwise) {
      filter(op, y, sums);
    } else {
      combine(op, tile, y, starts, sums);
    }
    if (finishes) write(op, tile.group, result_y, sums);
    ++result_y;
  }
  steps_ += int64_t{op.count_y} * op.count_x;
}

void ComputeEngine::take_weights(const Compute& op) {
  const int columns = hardware_.columns;
  const int zero = op.zero;
  for (int row = 0; row < hardware_.rows; ++row) {
    const auto* stored = reinterpret_cast<const int8_t*>(stream_.take_row());
    int32_t* weights = &weights_[static_cast<size_t>(row) * lanes_];
    for (int lane = 0; lane < columns; ++lane) weights[lane] = stored[lane] - zero;
    if (op.op == ComputeOp::kDepthwise &&
        (row / hardware_.line_taps > op.lead_y || row % hardware_.line_taps > op.lead_x) &&
        lanes_with_weight(row) != 0) {
      fault("weight-stream", "weight row {} lies outside the kernel, but does not equal `zero`",
            row);
    }
  }
}

LaneMask ComputeEngine::lanes_with_weight(int row) const {
  LaneMask mask = 0;
  for (int lane = 0; lane < hardware_.columns; ++lane) {
    if (weights_[row * lanes_ + lane] != 0) mask |= LaneMask{1} << lane;
  }
  return mask;
}

std::span<Operand> ComputeEngine::line_buffer(const Compute& op, int y) {
  const size_t index = op.lead_y == 0 ? 0 : y % (op.lead_y + 1);
  return std::span(line_buffers_).subspan(index * op.count_x, op.count_x);
}

ComputeEngine::SumLine ComputeEngine::slice(Sums& sums, int first, int count) const {
  return {&sums.values[static_cast<size_t>(first) * lanes_],
          std::span(sums.undefined).subspan(first, count)};
}

void ComputeEngine::initialize(const Compute& op, SumLine sums) const {
  const Lanes<int32_t> initial = op.init == isa::Init::kBias ? biases_ : Lanes<int32_t>{};
  for (size_t n = 0; n < sums.undefined.size(); ++n) {
    std::copy_n(initial.begin(), lanes_, sums.values + n * lanes_);
    sums.undefined[n] = 0;
  }
}

void ComputeEngine::convolve(std::span<const Operand> line, SumLine sums) const {
  convolve_line(line, weights_.data(), hardware_.rows, lanes_, sums.values);
  for (size_t n = 0; n < line.size(); ++n) {
    for (LaneMask rows = line[n].undefined; rows != 0; rows &= rows - 1) {
      sums.undefined[n] |= lanes_with_weight(std::countr_zero(rows));
    }
  }
}

void ComputeEngine::filter(const Compute& op, int y, SumLine sums) {
  const int count = static_cast<int>(sums.undefined.size());
  const int step = op.skip_x + 1;
  for (int lines_up = 0; lines_up <= op.lead_y; ++lines_up) {
    const std::span<const Operand> line = line_buffer(op, y - lines_up);
    const int row = lines_up * hardware_.line_taps;
    filter_line(line.data(), count, step, &weights_[static_cast<size_t>(row) * lanes_],
                op.lead_x + 1, lanes_, sums.values);
    for (int n = 0; n < count; ++n) {
      for (int tap = 0; tap <= op.lead_x; ++tap) {
        const LaneMask undefined = line[n * step + tap].undefined;
        if (undefined != 0) sums.undefined[n] |= undefined & lanes_with_weight(row + tap);
      }
    }
  }
}

// The operations of the vector lanes.
void ComputeEngine::combine(const Compute& op, Tile tile, int y, bool starts, SumLine sums) {
  const std::span<const Operand> line = line_buffer(op, y);
  for (size_t n = 0; n < line.size(); ++n) {
    const auto update = [&](bool uses_operand, auto function) {
      int32_t* a = sums.values + n * lanes_;
      const Lanes<int8_t> x = line[n].values;
      for (int c = 0, columns = hardware_.columns, zero = op.zero; c < columns; ++c) {
        a[c] = static_cast<int32_t>(function(a[c], int64_t{x[c] - zero}));
      }
      if (uses_operand) sums.undefined[n] |= line[n].undefined;
    };
    const auto add_times = [&](int32_t factor) {
      update(factor != 0, [factor](int32_t a, int64_t x) { return a + x * factor; });
    };
    switch (op.op) {
      case ComputeOp::kAdd:
        add_times(op.scalar);
        break;
      case ComputeOp::kInterpolate:
        add_times(interpolation_weight(op, tile, y, static_cast<int>(n)));
        break;
      case ComputeOp::kMultiply:
        update(true, [](int32_t a, int64_t x) { return low_signed<22>(a) * x; });
        break;
      case ComputeOp::kSquare:
        update(false, [](int32_t a, int64_t) { return low_signed<16>(a) * low_signed<22>(a); });
        break;
      case ComputeOp::kMaximum:
        update(true, [&](int32_t a, int64_t x) { return starts || x > low_signed<9>(a) ? x : a; });
        break;
      case ComputeOp::kMinimum:
        update(true, [&](int32_t a, int64_t x) { return starts || x <= low_signed<9>(a) ? x : a; });
        break;
      default:
        fail_internal("{} is no operation of the vector lanes", name_of(op.op));
    }
  }
}

void ComputeEngine::write(const Compute& op, int group, int result_y, SumLine sums) {
  int64_t address =
      op.destination + int64_t{group} * op.lanes + int64_t{result_y} * op.output_y_stride;
  for (int n = 0; n < std::ssize(sums.undefined); ++n, address += op.output_x_stride) {
    const bool is_tail =
        op.tail_on_x ? n * (op.skip_x + 1) == op.count_x - 1 : group == op.groups - 1;
    const int lanes = is_tail ? op.tail_lanes : op.lanes;
    if (address < 0 || address + lanes > std::ssize(scratchpad_)) {
      fault("out-of-range", "it writes {} bytes at {}, outside the scratchpad's {}", lanes, address,
            scratchpad_.size());
    }
    if (const LaneMask undefined = sums.undefined[n] & lane_range(0, lanes); undefined != 0) {
      fault("undefined-value",
            "the byte that it writes at {} depends on a read outside the scratchpad, or on an "
            "accumulator that was never set",
            address + std::countr_zero(undefined));
    }
    output_stage_.convert(op, sums.values + static_cast<size_t>(n) * lanes_,
                          scratchpad_.subspan(address, lanes));
  }
}

}  // namespace systolix::isa_model
