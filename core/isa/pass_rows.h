// The passes of a compute instruction: what each gives, and takes from the weight stream.
#pragma once

#include <cstdint>

#include "core/isa/isa.h"
#include "core/isa/target.h"
#include "core/support/arithmetic.h"

namespace systolix {

constexpr bool computes(isa::ComputeOp op) {
  return op != isa::ComputeOp::kWait && op != isa::ComputeOp::kSetTable;
}

constexpr bool uses_array(isa::ComputeOp op) {
  return op == isa::ComputeOp::kConvolve || op == isa::ComputeOp::kDepthwise;
}

constexpr int64_t taps_of(const isa::Compute& compute) {
  return int64_t{compute.taps_y} * compute.taps_x;
}

// The lines, and the pixels of a line, that give results. Only a depthwise pass has others.
constexpr int64_t result_lines(const isa::Compute& compute) {
  return ceil_div(compute.count_y - compute.lead_y, compute.skip_y + 1);
}
constexpr int64_t result_pixels(const isa::Compute& compute) {
  return ceil_div(compute.count_x - compute.lead_x, compute.skip_x + 1);
}

struct PassRows {
  bool weights = false;
  bool bias = false;
  bool scale = false;
  bool entries = false;  // of the lookup table

  // Padded to whole bus beats.
  int64_t stream_bytes(const Hardware& hardware) const {
    const int rows = (weights ? hardware.rows : 0) + (bias ? isa::kBiasRows : 0) +
                     (scale ? isa::kScaleRows : 0) + (entries ? isa::kTableRows : 0);
    return round_up_pow2(int64_t{rows} * hardware.columns, hardware.bus_bytes);
  }

  // The loader spends a cycle on each row of weights, biases and scales, in that order. It stops
  // after the last kind that the pass has, but does not skip the kinds before.
  int load_cycles(const Hardware& hardware) const {
    if (entries) return isa::kTableRows;
    if (scale) return hardware.rows + isa::kBiasRows + isa::kScaleRows;
    if (bias) return hardware.rows + isa::kBiasRows;
    return weights ? hardware.rows : 0;
  }
};

// `tap` counts through both tap loops.
constexpr PassRows pass_rows(const isa::Compute& compute, int64_t group, int64_t tap) {
  const bool has_scale = compute.scale == isa::Scale::kPerGroup ||
                         (compute.scale == isa::Scale::kShared && group == 0);
  return {.weights = uses_array(compute.op) && !compute.own_tile,
          .bias = tap == 0 && compute.init == isa::Init::kBias,
          .scale = tap == taps_of(compute) - 1 && compute.finish && has_scale,
          .entries = compute.op == isa::ComputeOp::kSetTable};
}

// What all the passes of an instruction take. Only a group's first and last taps differ from its
// others, and only the first group from the rest.
inline int64_t weight_stream_bytes(const isa::Compute& compute, const Hardware& hardware) {
  const auto in_group = [&](int64_t group) {
    const int64_t taps = taps_of(compute);
    const auto at = [&](int64_t tap) {
      return pass_rows(compute, group, tap).stream_bytes(hardware);
    };
    return taps == 1 ? at(0) : at(0) + (taps - 2) * at(1) + at(taps - 1);
  };
  return in_group(0) + (compute.groups - 1) * in_group(1);
}

}  // namespace systolix
