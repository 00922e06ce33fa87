// Resampling of images. Each function of extents describes one axis.
#pragma once

#include <vector>

#include "core/ir/graph.h"

namespace systolix {

// RESIZE_NEAREST_NEIGHBOR: the input position of each output position.
std::vector<int32_t> nearest_positions(int32_t input_extent, int32_t output_extent,
                                       ResizeOptions options);

// An output position of int8 RESIZE_BILINEAR takes (kOne - weight) * x[low] + weight * x[high].
// The sum over both axes, of stored values, is rounded once: rounding_shift(sum, 2 * kBits).
struct BilinearTap {
  static constexpr int kBits = 10;
  static constexpr int32_t kOne = 1 << kBits;

  int32_t low = 0;
  int32_t high = 0;    // low or low + 1
  int32_t weight = 0;  // in [0, kOne), and 0 where high is low

  bool operator==(const BilinearTap&) const = default;
};

std::vector<BilinearTap> bilinear_taps(int32_t input_extent, int32_t output_extent,
                                       ResizeOptions options);

// For uint8 and float32, TFLite interpolates in float32 instead.
Value evaluate_bilinear(const Graph& graph, const Operator& op, const Value& input);

}  // namespace systolix
