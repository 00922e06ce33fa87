#include "frontend/synthetic/spread.h"

#include <cmath>

namespace systolix {

Quantization covering(float low, float high) {
  const float scale = (high - low) / 255;
  return {{scale}, {-128 - static_cast<int32_t>(std::lround(low / scale))}};
}

// A little lopsided, as measured ranges are, so that the zero point is not 0.
Spread around_zero(float size) { return {size, covering(-3.9F * size, 4.1F * size)}; }

}  // namespace systolix
