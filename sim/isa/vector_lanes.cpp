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

}  // namespace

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
    default:
      fail_internal("{} is no operation of the vector lanes", name_of(op.op));
  }
}

}  // namespace systolix::isa_model
