// How large a synthetic tensor's values are expected to be, and a quantization that suits them. A
// converter finds these by running the model, which would make a large one slow to estimate.
#pragma once

#include "core/ir/graph.h"

namespace systolix {

struct Spread {
  float size = 0;  // the root of the mean square, in reals
  Quantization quantization;
};

// For the reals from `low`, which is not above zero, to `high`.
Quantization covering(float low, float high);

// Values of about `size` on both sides of zero.
Spread around_zero(float size);

}  // namespace systolix
