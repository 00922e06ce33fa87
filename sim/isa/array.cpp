#include "sim/isa/array.h"

// Highway includes this file again for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/isa/array.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace systolix::isa_model::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Int32s = hn::CappedTag<int32_t, kLaneBlock>;

void convolve(std::span<const Operand> operands, const int32_t* weights, int rows, size_t lanes,
              int32_t* sums) {
  const Int32s d;
  for (const Operand& operand : operands) {
    for (size_t lane = 0; lane < lanes; lane += hn::Lanes(d)) {
      const auto product = [&](int row) HWY_ATTR {
        return hn::Mul(hn::Set(d, operand.values[row]), hn::LoadU(d, weights + row * lanes + lane));
      };
      auto sum = hn::LoadU(d, sums + lane);
      for (int row = 0; row < rows; row += 2) {
        sum = hn::Add(sum, hn::Add(product(row), product(row + 1)));
      }
      hn::StoreU(sum, d, sums + lane);
    }
    sums += lanes;
  }
}

void filter(const Operand* operands, size_t results, size_t step, const int32_t* weights, int taps,
            size_t lanes, int32_t* sums) {
  const Int32s d;
  const hn::Rebind<int8_t, Int32s> bytes;
  for (size_t n = 0; n < results; ++n, sums += lanes) {
    for (size_t lane = 0; lane < lanes; lane += hn::Lanes(d)) {
      auto sum = hn::LoadU(d, sums + lane);
      for (int tap = 0; tap < taps; ++tap) {
        const auto x = hn::PromoteTo(d, hn::LoadU(bytes, &operands[n * step + tap].values[lane]));
        sum = hn::Add(sum, hn::Mul(x, hn::LoadU(d, weights + tap * lanes + lane)));
      }
      hn::StoreU(sum, d, sums + lane);
    }
  }
}

}  // namespace systolix::isa_model::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace systolix::isa_model {

HWY_EXPORT(convolve);
HWY_EXPORT(filter);

void convolve_line(std::span<const Operand> operands, const int32_t* weights, int rows, int lanes,
                   int32_t* sums) {
  HWY_DYNAMIC_DISPATCH(convolve)(operands, weights, rows, lanes, sums);
}

void filter_line(const Operand* operands, int results, int step, const int32_t* weights, int taps,
                 int lanes, int32_t* sums) {
  HWY_DYNAMIC_DISPATCH(filter)(operands, results, step, weights, taps, lanes, sums);
}

}  // namespace systolix::isa_model
#endif
