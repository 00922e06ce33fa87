#include "sim/isa/vector_lanes.h"

#include "kernels/vectorized.h"

namespace systolix::isa_model {
namespace {

using isa::ComputeOp;

template <int Bits>
int64_t low_signed(int32_t value) {
  return (value << (32 - Bits)) >> (32 - Bits);
}

// sum = function(sum, operand - zero), in every lane.
template <typename Function>
void update(Operands steps, int32_t zero, Sums sums, bool uses_operand, Function function) {
  vectorized([=, x = steps.values.first, a = sums.values.first] {
    for_each_lane(steps.count * steps.lanes(), [=](int64_t i) {
      a[i] = static_cast<int32_t>(function(a[i], int64_t{x[i] - zero}));
    });
    for (int n = 0; uses_operand && n < steps.count; ++n) sums.undefined[n] |= steps.undefined[n];
  });
}

void add_times(Operands steps, int32_t zero, Sums sums, int32_t factor) {
  update(steps, zero, sums, factor != 0, [factor](int32_t a, int64_t x) { return a + x * factor; });
}

// One line, as a square of bytes.
void add_transposed(Operands steps, Sums sums) {
  for (int x = 0; x < steps.count; ++x) {
    sums.undefined[x] |= ~lane_range(0, steps.count);
    for (int lane = 0; lane < steps.count; ++lane) {
      sums.values[x][lane] = wrapping_add(sums.values[x][lane], steps.values[lane][x]);
      sums.undefined[x] |= (steps.undefined[lane] >> x & 1) << lane;
    }
  }
}

void add_words(Operands steps, Sums sums) {
  for (int n = 0; n < steps.count; ++n) {
    uint32_t word = 0;
    for (int byte = 0; byte < 4; ++byte) word |= (steps.values[n][byte] & 0xffU) << 8 * byte;
    int32_t* sum = sums.values[n];
    for_each_lane(sums.lanes(),
                  [=](int64_t c) { sum[c] = wrapping_add(sum[c], static_cast<int32_t>(word)); });
    if ((steps.undefined[n] & lane_range(0, 4)) != 0) sums.undefined[n] = ~LaneMask{0};
  }
}

}  // namespace

void gather(const Words& origin, Sums table, int lanes, Operands steps, Sums sums) {
  for (int n = 0; n < steps.count; ++n) {
    sums.undefined[n] = steps.undefined[n] | origin.undefined;
    for (int lane = 0; lane < lanes; ++lane) {
      const auto entry =
          static_cast<uint8_t>(wrapping_add(origin.values[lane], -steps.values[n][lane]));
      sums.values[n][lane] = table.values[entry][lane];
      sums.undefined[n] |= table.undefined[entry] & LaneMask{1} << lane;
    }
  }
}

void combine(const isa::Compute& op, Pass pass, int first_y, bool starts, Operands steps,
             Sums sums) {
  const auto apply = [&](bool uses_operand, auto function) {
    update(steps, op.zero, sums, uses_operand, function);
  };
  switch (op.op) {
    case ComputeOp::kAdd:
      return add_times(steps, op.zero, sums, op.scalar);
    case ComputeOp::kInterpolate:
      for (int n = 0; n < steps.count; ++n) {
        add_times(steps.part(n, 1), op.zero, sums.part(n, 1),
                  interpolation_weight(op, pass, first_y + n / op.count_x, n % op.count_x));
      }
      return;
    case ComputeOp::kMultiply:
      return apply(true, [](int32_t a, int64_t x) { return low_signed<22>(a) * x; });
    case ComputeOp::kSquare:
      return apply(false, [](int32_t a, int64_t) { return low_signed<16>(a) * low_signed<22>(a); });
    case ComputeOp::kMaximum:
      return apply(true,
                   [=](int32_t a, int64_t x) { return starts || x > low_signed<9>(a) ? x : a; });
    case ComputeOp::kMinimum:
      return apply(true,
                   [=](int32_t a, int64_t x) { return starts || x <= low_signed<9>(a) ? x : a; });
    case ComputeOp::kDistance:
      return apply(true, [](int32_t a, int64_t x) {
        const auto distance = static_cast<int32_t>(a - (x << isa::kDistanceShift));
        return low_signed<16>(distance) * low_signed<22>(distance);
      });
    case ComputeOp::kTranspose:
      for (int n = 0; n < steps.count; n += op.count_x) {
        add_transposed(steps.part(n, op.count_x), sums.part(n, op.count_x));
      }
      return;
    case ComputeOp::kBroadcast:
      return add_words(steps, sums);
    default:
      fail_internal("{} is no operation of the vector lanes", name_of(op.op));
  }
}

}  // namespace systolix::isa_model
