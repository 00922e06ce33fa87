#include "core/ir/shapes.h"

#include <algorithm>

#include "core/ir/limits.h"
#include "core/ir/move_shapes.h"

namespace systolix {
namespace {

[[noreturn]] void fail_without_rule(const Operator& op) {
  fail_internal("{} has no shape rule", name_of(op.kind));
}

const Shape& rank4(const Tensor& tensor) {
  require(tensor.rank() == 4, "needs 4 axes, but '{}' is {}", tensor.name, to_string(tensor.shape));
  return tensor.shape;
}

// The input's batches, the output's own height and width, and `channels`.
Shape image_shape(const Graph& graph, const Operator& op, int32_t channels) {
  const Shape& output = rank4(graph.output(op));
  return {rank4(graph.input(op))[0], output[1], output[2], channels};
}

void check_bias(const Graph& graph, const Operator& op, int32_t channels) {
  const int64_t count = graph.input(op, 2).elements();
  require(count == channels, "has {} biases for {} output channels", count, channels);
}

Shape convolution_shape(const Graph& graph, const Operator& op) {
  const int32_t depth = rank4(graph.input(op))[3];
  const Shape& weights = rank4(graph.input(op, 1));
  const auto& window = op.get<Window>();
  const bool depthwise = op.kind == OpKind::kDepthwiseConv2d;
  const int32_t channels = weights[depthwise ? 3 : 0];

  bool fits = weights[3] == depth;
  if (depthwise) fits = weights[0] == 1 && channels % depth == 0;
  if (op.kind == OpKind::kConv2d) {
    fits = depth % weights[3] == 0 && channels % (depth / weights[3]) == 0;
  }
  require(fits && weights[1] == window.height.size && weights[2] == window.width.size,
          "has weights {} that do not fit its input {}", to_string(weights),
          to_string(graph.input(op).shape));
  check_bias(graph, op, channels);
  return image_shape(graph, op, channels);
}

Shape fully_connected_shape(const Graph& graph, const Operator& op) {
  const Tensor& input = graph.input(op);
  const Shape& weights = graph.input(op, 1).shape;
  require(weights.size() == 2 && input.elements() % weights[1] == 0,
          "has weights {} that do not fit its input {}", to_string(weights),
          to_string(input.shape));
  check_bias(graph, op, weights[0]);

  const bool keeps_axes = graph.output(op).rank() == input.rank() && input.rank() > 0 &&
                          input.shape.back() == weights[1];
  if (!keeps_axes) return {checked_extent(input.elements() / weights[1]), weights[0]};
  Shape shape = input.shape;
  shape.back() = weights[0];
  return shape;
}

Shape matmul_shape(const Graph& graph, const Operator& op) {
  Shape left = graph.input(op, 0).shape;
  Shape right = graph.input(op, 1).shape;
  require(left.size() >= 2 && right.size() >= 2, "needs operands of at least 2 axes");
  const auto& options = op.get<MatMulOptions>();
  if (options.transpose_left) std::swap(left.end()[-1], left.end()[-2]);
  if (options.transpose_right) std::swap(right.end()[-1], right.end()[-2]);
  require(left.back() == right.end()[-2], "cannot multiply {} by {}", to_string(left),
          to_string(right));
  left.back() = 1;
  right.end()[-2] = 1;
  return broadcast_shapes(left, right);
}

Shape elementwise_shape(const Graph& graph, const Operator& op) {
  Shape shape;
  for (size_t i = 0; i < op.inputs.size(); ++i) {
    const Shape operand = aligned_shape(graph, op, i);
    shape = broadcast_shapes(shape, operand);
    require(op.kind != OpKind::kAddN || operand == graph.input(op).shape,
            "needs inputs of one shape");
  }
  return shape;
}

Shape reduction_shape(const Graph& graph, const Operator& op) {
  const Tensor& input = graph.input(op);
  const std::vector<int32_t> axes = reduced_axes(op);
  const bool keep_axes = graph.output(op).rank() == input.rank();

  Shape shape;
  auto next = axes.begin();
  for (int axis = 0; axis < input.rank(); ++axis) {
    const bool reduced = next != axes.end() && *next == axis;
    if (reduced) ++next;
    if (!reduced || keep_axes) shape.push_back(reduced ? 1 : input.shape[axis]);
  }
  require(next == axes.end(), "reduces an axis that {} lacks", to_string(input.shape));
  return shape;
}

Shape generated_shape(const Graph& graph, const Operator& op) {
  const Tensor& input = graph.input(op);
  if (op.kind == OpKind::kShape) return {input.rank()};
  if (op.kind == OpKind::kRank) return {};
  if (op.kind == OpKind::kZerosLike) return input.shape;
  if (op.kind != OpKind::kFill && op.kind != OpKind::kRange) fail_without_rule(op);
  for (const TensorId id : op.inputs) require(graph.tensors[id].elements() == 1, "needs scalars");
  return graph.output(op).shape;
}

Shape single_output_shape(const Graph& graph, const Operator& op) {
  const Tensor& input = graph.input(op);
  switch (family_of(op.kind)) {
    case OpFamily::kProduct:
      if (op.kind == OpKind::kFullyConnected) return fully_connected_shape(graph, op);
      if (op.kind == OpKind::kBatchMatMul) return matmul_shape(graph, op);
      if (op.kind == OpKind::kConv2d || op.kind == OpKind::kDepthwiseConv2d ||
          op.kind == OpKind::kTransposeConv) {
        return convolution_shape(graph, op);
      }
      break;
    case OpFamily::kPool:
    case OpFamily::kResize:
      return image_shape(graph, op, rank4(input)[3]);
    case OpFamily::kReduction:
      return reduction_shape(graph, op);
    case OpFamily::kNormalization:
      require(input.rank() > 0, "needs at least one axis");
      return input.shape;
    case OpFamily::kReshape:
      require(graph.output(op).elements() == input.elements(), "cannot turn {} into {}",
              to_string(input.shape), to_string(graph.output(op).shape));
      return graph.output(op).shape;
    case OpFamily::kGenerator:
      return generated_shape(graph, op);
    case OpFamily::kUnary:
    case OpFamily::kBinary:
    case OpFamily::kComparison:
    case OpFamily::kAddN:
    case OpFamily::kSelect:
      return elementwise_shape(graph, op);
    case OpFamily::kMove:
      break;
  }
  fail_without_rule(op);
}

}  // namespace

int32_t checked_extent(int64_t extent) {
  require(extent >= 0, "has an axis of negative extent {}", extent);
  if (extent > kMaxTensorBytes) {
    fail("limit-exceeded", "has an axis of extent {}; the limit is {}", extent, kMaxTensorBytes);
  }
  return static_cast<int32_t>(extent);
}

bool is_within_limits(const Shape& shape, DataType type) {
  int64_t bytes = size_of(type);
  for (const int32_t extent : shape) {
    // An empty axis counts as 1, so that the strides of the others cannot overflow.
    bytes *= std::max(extent, 1);
    if (extent < 0 || bytes > kMaxTensorBytes) return false;
  }
  return shape.size() <= kMaxRank;
}

void check_shape(const Shape& shape, DataType type) {
  if (is_within_limits(shape, type)) return;
  if (shape.size() > kMaxRank) {
    fail("limit-exceeded", "has a tensor of {} axes; the limit is {}", shape.size(), kMaxRank);
  }
  require(std::ranges::min(shape) >= 0, "has a tensor of shape {}", to_string(shape));
  fail("limit-exceeded", "has a tensor {}{}; the limit is {} bytes", name_of(type),
       to_string(shape), kMaxTensorBytes);
}

Shape broadcast_shapes(const Shape& a, const Shape& b) {
  Shape shape = a.size() > b.size() ? a : b;
  const Shape& shorter = a.size() > b.size() ? b : a;
  auto extent = shape.end() - std::ssize(shorter);
  for (const int32_t other : shorter) {
    if (*extent != other && *extent != 1 && other != 1) {
      fail("invalid-model", "cannot broadcast {} with {}", to_string(a), to_string(b));
    }
    if (*extent == 1) *extent = other;
    ++extent;
  }
  return shape;
}

Shape aligned_shape(const Graph& graph, const Operator& op, size_t position) {
  Shape shape = graph.input(op, position).shape;
  if (op.kind == OpKind::kSelect && position == 0 && shape.size() == 1) {
    shape.resize(std::max(graph.input(op, 1).rank(), 1), 1);
  }
  return shape;
}

std::vector<int32_t> reduced_axes(const Operator& op) {
  const auto* single = std::get_if<Axis>(&op.options);
  return single != nullptr ? std::vector{single->axis} : op.get<Axes>().axes;
}

std::vector<Shape> infer_shapes(const Graph& graph, const Operator& op) {
  const OpFamily family = family_of(op.kind);
  if (family == OpFamily::kMove) return infer_move_shapes(graph, op);
  if (family != OpFamily::kReshape && family != OpFamily::kGenerator && !is_elementwise(op.kind)) {
    for (const TensorId id : op.inputs) {
      require(graph.tensors[id].elements() > 0, "reads the empty tensor '{}'",
              graph.tensors[id].name);
    }
  }
  return {single_output_shape(graph, op)};
}

}  // namespace systolix
