#include "frontend/padding.h"

#include <algorithm>

#include "core/ir/shapes.h"
#include "core/ir/verify.h"
#include "core/support/arithmetic.h"

namespace systolix {

int32_t place_window(WindowAxis& axis, int32_t extent, Padding padding) {
  check_window(axis);
  const int64_t reach = padding == Padding::kSame ? 1 : axis.span();
  require(extent >= reach, "has a window of {} on an axis of only {}", axis.span(), extent);
  const auto divide = padding == Padding::kRoundUp ? ceil_div : floor_div;
  const int64_t positions = divide(extent - reach, axis.stride) + 1;
  const int64_t overhang = (positions - 1) * axis.stride + axis.span() - extent;
  axis.padding =
      padding == Padding::kSame ? static_cast<int32_t>(std::max<int64_t>(overhang, 0) / 2) : 0;
  return static_cast<int32_t>(positions);
}

}  // namespace systolix
