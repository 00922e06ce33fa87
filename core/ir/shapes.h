// The shape rule of each operator, for the importer to infer with and the verifier to check with.
#pragma once

#include <utility>
#include <vector>

#include "core/ir/graph.h"
#include "core/support/error.h"

namespace systolix {

// Refuses a malformed graph, with the code "invalid-model", unless `condition` holds.
template <typename... Args>
void require(bool condition, fmt::format_string<Args...> format, Args&&... args) {
  if (!condition) fail("invalid-model", format, std::forward<Args>(args)...);
}

// Narrows a computed extent. Codes: "invalid-model" and "limit-exceeded".
int32_t checked_extent(int64_t extent);

// Whether no extent is negative, and the rank and size are within core/ir/limits.h.
bool is_within_limits(const Shape& shape, DataType type = DataType::kInt8);
void check_shape(const Shape& shape, DataType type);

// The shape that numpy's broadcasting gives.
Shape broadcast_shapes(const Shape& a, const Shape& b);

// The shape with which an input of an elementwise operator broadcasts. It is the input's own,
// except that SELECT lines a vector of conditions up with the first axis.
Shape aligned_shape(const Graph& graph, const Operator& op, size_t position);

// The axes that an operator of OpFamily::kReduction removes.
std::vector<int32_t> reduced_axes(const Operator& op);

// The shapes of the outputs of `op`, whose operands have passed check_operands. Extents that are
// parameters of the operator (a resize's height, the sizes of a split) are taken from the outputs'
// present shapes. Refuses inputs and options that do not fit together.
std::vector<Shape> infer_shapes(const Graph& graph, const Operator& op);

}  // namespace systolix
