// TFLite's ADD and SUB round each operand before they combine the two. A single weighted sum is
// cheaper, and is used where it gives the same byte for all 65,536 pairs of inputs.
#pragma once

#include <array>
#include <optional>

#include "kernels/binary.h"
#include "scheduler/nest.h"

namespace systolix {

// The result is the output stage's scaling of weights[0] * a + weights[1] * b, with a and b less
// their zero points.
struct LinearSum {
  std::array<int32_t, 2> weights;
  Scaling scaling;
};

std::optional<LinearSum> find_linear_sum(const BinaryParams& params, DataType type);

}  // namespace systolix
