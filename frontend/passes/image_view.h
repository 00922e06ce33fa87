// Converters run a 1-D layer as a 2-D one, between reshapes that add and remove an axis of extent
// 1. These helpers let a pass see through those.
#pragma once

#include <optional>
#include <vector>

#include "core/ir/graph.h"

namespace systolix {

// How a tensor of three or four axes is seen as an NHWC image.
struct ImageView {
  std::optional<int> added_axis;

  // One number for each axis of the image, from one for each axis of the tensor.
  std::vector<int32_t> operator()(std::vector<int32_t> per_axis, int32_t for_added_axis) const;
};

std::optional<ImageView> find_image_view(const Shape& tensor, const Shape& image);

// For each tensor, the operator whose result reaches it through reshapes only; null for an input or
// a constant.
using Producers = std::vector<const Operator*>;
Producers producers_before_reshapes(const Graph& graph);

}  // namespace systolix
