#include "kernels/dot_product.h"

#include <algorithm>
#include <cstring>

// Highway includes this file again for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/dot_product.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace systolix::HWY_NAMESPACE {

#if HWY_TARGET == HWY_SCALAR

void multiply(Rows<const int16_t> left, int64_t count, const PackedMatrix& right,
              Rows<int32_t> sums) {
  for (int64_t i = 0; i < count; ++i) {
    for (int64_t j = 0; j < right.columns(); ++j) {
      for (int64_t k = 0; k < right.rows(); ++k) {
        sums[i][j] = wrapping_add(sums[i][j], left[i][k] * right.at(k, j));
      }
    }
  }
}

#else

namespace hn = hwy::HWY_NAMESPACE;
using Sums = hn::CappedTag<int32_t, PackedMatrix::kPanelColumns>;
using Factors = hn::Repartition<int16_t, Sums>;

// sum[j] + pair[0] * pairs[2 * j] + pair[1] * pairs[2 * j + 1], for each lane j.
HWY_INLINE hn::Vec<Sums> add_products(hn::Vec<Sums> sum, const int16_t* pair,
                                      hn::Vec<Factors> pairs) {
  int32_t both = 0;
  std::memcpy(&both, pair, sizeof(both));
  const auto repeated = hn::BitCast(Factors(), hn::Set(Sums(), both));
  auto upper = hn::Zero(Sums());
  const auto lower = hn::ReorderWidenMulAccumulate(Sums(), repeated, pairs, upper, upper);
  return hn::Add(sum, hn::RearrangeToOddPlusEven(lower, upper));
}

// Four rows of sums stay in registers, so that each vector of `right` serves four products.
void multiply(Rows<const int16_t> left, int64_t count, const PackedMatrix& right,
              Rows<int32_t> sums) {
  const Sums tag;
  const int64_t depth = right.rows();
  for (int64_t j = 0; j < right.columns(); j += static_cast<int64_t>(hn::Lanes(tag))) {
    const int16_t* panel = &right.at(0, j);
    for (int64_t a = 0; a < count; a += 4) {
      // Past the end, the last row is merely worked out again.
      const int64_t b = std::min(a + 1, count - 1);
      const int64_t c = std::min(a + 2, count - 1);
      const int64_t d = std::min(a + 3, count - 1);
      auto sum_a = hn::LoadU(tag, sums[a] + j);
      auto sum_b = hn::LoadU(tag, sums[b] + j);
      auto sum_c = hn::LoadU(tag, sums[c] + j);
      auto sum_d = hn::LoadU(tag, sums[d] + j);
      for (int64_t k = 0; k < depth; k += 2) {
        const auto pairs = hn::LoadU(Factors(), panel + k * PackedMatrix::kPanelColumns);
        sum_a = add_products(sum_a, left[a] + k, pairs);
        sum_b = add_products(sum_b, left[b] + k, pairs);
        sum_c = add_products(sum_c, left[c] + k, pairs);
        sum_d = add_products(sum_d, left[d] + k, pairs);
      }
      hn::StoreU(sum_a, tag, sums[a] + j);
      hn::StoreU(sum_b, tag, sums[b] + j);
      hn::StoreU(sum_c, tag, sums[c] + j);
      hn::StoreU(sum_d, tag, sums[d] + j);
    }
  }
}

#endif

}  // namespace systolix::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace systolix {

HWY_EXPORT(multiply);

void add_dot_products(Rows<const int16_t> left, int64_t count, const PackedMatrix& right,
                      Rows<int32_t> sums) {
  HWY_DYNAMIC_DISPATCH(multiply)(left, count, right, sums);
}

}  // namespace systolix
#endif
