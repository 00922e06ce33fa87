#include <utility>

#include "frontend/edit.h"
#include "frontend/passes/passes.h"
#include "kernels/block_copy.h"

namespace systolix {
namespace {

// Each matrix becomes an operator of its own, so a product with more stays as it is.
constexpr int64_t kMaxMatrices = 4096;

// An axis of the iteration, with its stride in each of the three tensors.
struct Dimension {
  int32_t extent = 1;
  int64_t data = 0;
  int64_t weights = 0;
  int64_t output = 0;
};

// The axes of a product by their part in it.
struct Dimensions {
  std::vector<Dimension> matrices;  // batch axes along which the constant varies
  std::vector<Dimension> rows;      // the other batch axes, and the data's own
  Dimension channels;               // the constant's own
  Dimension depth;                  // summed over
};

Dimensions classify(const Graph& graph, const Operator& op, bool right_is_constant) {
  const auto& options = op.get<MatMulOptions>();
  const Shape& shape = graph.output(op).shape;
  const size_t m = shape.size() - 2;
  const size_t n = m + 1;
  const std::vector<int64_t> output = strides_of(shape);
  std::vector<int64_t> left = broadcast_strides(graph.input(op, 0).shape, shape.size());
  std::vector<int64_t> right = broadcast_strides(graph.input(op, 1).shape, shape.size());
  if (options.transpose_left) std::swap(left[m], left[n]);
  if (options.transpose_right) std::swap(right[m], right[n]);

  const auto dimension = [&](int32_t extent, int64_t in_left, int64_t in_right, int64_t in_output) {
    return right_is_constant ? Dimension{extent, in_left, in_right, in_output}
                             : Dimension{extent, in_right, in_left, in_output};
  };
  Dimensions result;
  for (size_t axis = 0; axis < m; ++axis) {
    const Dimension batch = dimension(shape[axis], left[axis], right[axis], output[axis]);
    (batch.weights != 0 ? result.matrices : result.rows).push_back(batch);
  }
  const Dimension of_left = dimension(shape[m], left[m], 0, output[m]);
  const Dimension of_right = dimension(shape[n], 0, right[n], output[n]);
  result.rows.push_back(right_is_constant ? of_left : of_right);
  result.channels = right_is_constant ? of_right : of_left;
  result.depth = dimension(graph.input(op).shape.end()[options.transpose_left ? -2 : -1], left[n],
                           right[m], 0);
  return result;
}

int32_t total_extent(const std::vector<Dimension>& dimensions) {
  int32_t total = 1;
  for (const Dimension& dimension : dimensions) total *= dimension.extent;
  return total;
}

// The copy from one of the tensors to a dense matrix of `rows` by `columns`, for one constant
// matrix.
BlockCopy read_matrix(const Dimensions& all, int32_t matrix, std::vector<Dimension> rows,
                      const Dimension& columns, int64_t Dimension::*stride) {
  int64_t offset = 0;
  for (const Dimension& dimension : all.matrices) {
    offset += matrix % dimension.extent * (dimension.*stride);
    matrix /= dimension.extent;
  }
  rows.push_back(columns);
  Shape shape;
  std::vector<int64_t> strides;
  for (const Dimension& dimension : rows) {
    shape.push_back(dimension.extent);
    strides.push_back(dimension.*stride);
  }
  return strided_read(shape, strides, offset);
}

BlockCopy reversed(BlockCopy copy) {
  std::swap(copy.input, copy.output);
  std::swap(copy.source_offset, copy.destination_offset);
  for (BlockCopy::Loop& loop : copy.loops) std::swap(loop.source_stride, loop.destination_stride);
  return normalized(std::move(copy));
}

Replacement split_product(Graph& graph, const Operator& op, bool right_is_constant) {
  const Dimensions all = classify(graph, op, right_is_constant);
  if (total_extent(all.matrices) > kMaxMatrices) return {};
  const TensorId data = op.inputs[right_is_constant ? 0 : 1];
  const TensorId constant = op.inputs[right_is_constant ? 1 : 0];
  const int32_t rows = total_extent(all.rows);
  const TensorId bias = add_zero_bias(graph, all.channels.extent);

  Replacement steps{make_operator(OpKind::kCopy, {data}, {}, op, CopyList{})};
  Operator scatter = make_operator(OpKind::kCopy, {}, op.outputs, op, CopyList{});
  for (int32_t matrix = 0; matrix < total_extent(all.matrices); ++matrix) {
    const auto add_copy = [&](Operator& move, BlockCopy copy, bool inward) {
      copy.output = matrix;
      std::get<CopyList>(move.options)
          .push_back(inward ? std::move(copy) : reversed(std::move(copy)));
    };
    const TensorId input = add_tensor_like(graph, data, {rows, all.depth.extent});
    steps.front().outputs.push_back(input);
    add_copy(steps.front(), read_matrix(all, matrix, all.rows, all.depth, &Dimension::data), true);

    const TensorId weights =
        add_tensor_like(graph, constant, {all.channels.extent, all.depth.extent});
    graph.tensors[weights].constant =
        read_copy(graph.tensors[constant].value(),
                  read_matrix(all, matrix, {all.channels}, all.depth, &Dimension::weights));

    const TensorId result = add_tensor_like(graph, op.outputs[0], {rows, all.channels.extent});
    steps.push_back(make_operator(OpKind::kFullyConnected, {input, weights, bias}, {result}, op,
                                  FullyConnectedOptions{Rounding::kDouble}));
    scatter.inputs.push_back(result);
    add_copy(scatter, read_matrix(all, matrix, all.rows, all.channels, &Dimension::output), false);
  }
  steps.push_back(std::move(scatter));
  return steps;
}

}  // namespace

void matmul_to_fully_connected(Graph& graph) {
  rewrite_operators(graph, [&](const Operator& op) -> Replacement {
    if (op.kind != OpKind::kBatchMatMul) return {};
    const bool right_is_constant = graph.input(op, 1).is_constant();
    if (!right_is_constant && !graph.input(op, 0).is_constant()) return {};
    return split_product(graph, op, right_is_constant);
  });
}

}  // namespace systolix
