// Products whose weights are computed: BATCH_MATMUL, FULLY_CONNECTED and CONV_2D. Each becomes
// products of a left matrix [rows, depth] and a right one [depth, columns], both with dense rows.
// An operand that lies otherwise is copied first.
#include <algorithm>

#include "kernels/block_copy.h"
#include "kernels/move.h"
#include "kernels/product.h"
#include "scheduler/heuristics.h"
#include "scheduler/layers/matrix_product.h"
#include "scheduler/lowering/builder.h"
#include "scheduler/lowering/scaling.h"

namespace systolix {
namespace {

struct Matrix {
  BufferId buffer = 0;
  int64_t offset = 0;
  int64_t row_stride = 0;
};

// Matrices of one size, back to back.
struct Stack {
  BufferId buffer = 0;
  Shape shape;
};

class ComputedProductLowering {
 public:
  ComputedProductLowering(Builder& builder, const Operator& op)
      : builder_(builder),
        op_(op),
        input_(builder.graph().input(op, 0)),
        weights_(builder.graph().input(op, 1)),
        output_(builder.graph().output(op)),
        destination_(builder.buffer_of(op.outputs[0])) {
    const ProductParams params = product_params(builder.graph(), op);
    left_ = encoding_of(input_, params.input_zero_point);
    right_ = encoding_of(weights_, params.weight_zero_point);
    stage_ = product_stage(builder.graph(), op, params);
    if (std::ranges::all_of(stage_.biases, [](int32_t bias) { return bias == 0; })) {
      stage_.biases.clear();
    }
  }

  void batch_matmul() {
    const auto& options = op_.get<MatMulOptions>();
    const Stack left = operand(0, input_.shape, options.transpose_left);
    const Stack right = operand(1, weights_.shape, options.transpose_right);
    const size_t rank = output_.shape.size();
    const std::vector<int64_t> left_strides = broadcast_strides(left.shape, rank);
    const std::vector<int64_t> right_strides = broadcast_strides(right.shape, rank);
    const int64_t depth = left.shape.back(), columns = output_.shape.back();

    // Left matrices that share a right one, and that lie back to back, are one taller matrix.
    int64_t rows = output_.shape[rank - 2];
    size_t batch_axes = rank - 2;
    for (; batch_axes > 0 && right_strides[batch_axes - 1] == 0; --batch_axes) {
      rows *= output_.shape[batch_axes - 1];
    }

    const int64_t matrices = output_.elements() / (rows * columns);
    if (columns > depth) make_in_parts(matrices);
    for (int64_t matrix = 0; matrix < matrices; ++matrix) {
      Matrix a{left.buffer, 0, depth}, b{right.buffer, 0, columns};
      for (int64_t rest = matrix, axis = static_cast<int64_t>(batch_axes); axis-- > 0;) {
        a.offset += rest % output_.shape[axis] * left_strides[axis];
        b.offset += rest % output_.shape[axis] * right_strides[axis];
        rest /= output_.shape[axis];
      }
      add(a, b, {destination_, matrix * rows * columns, columns}, {rows, depth, columns}, stage_);
    }
  }

  void fully_connected() {
    const int64_t columns = weights_.shape[0], depth = weights_.shape[1];
    add({builder_.buffer_of(op_.inputs[0]), 0, depth},
        {operand(1, weights_.shape, true).buffer, 0, columns}, {destination_, 0, columns},
        {input_.elements() / depth, depth, columns}, stage_);
  }

  void convolution() {
    const int32_t channels = weights_.shape[0];
    const auto depth = static_cast<int32_t>(weights_.elements() / channels);
    const BufferId kernels = operand(1, {channels, depth}, true).buffer;
    const BufferId padded = padded_input();
    const int64_t groups = input_.shape[3] / weights_.shape[3];
    const int64_t columns = channels / groups;
    for (int64_t group = 0; group < groups; ++group) {
      const int64_t first = group * columns;
      add(windows(padded, group), {kernels, first, channels}, {destination_, first, channels},
          {output_.elements() / channels, depth, columns}, stage_of({first, columns}));
    }
  }

 private:
  // The operand at a position, taken as a stack of this shape, and with each matrix transposed.
  Stack operand(size_t position, Shape shape, bool is_transposed) {
    const BufferId stored = builder_.buffer_of(op_.inputs[position]);
    if (!is_transposed) return {stored, shape};
    std::vector<int64_t> strides = strides_of(shape);
    std::swap(shape.end()[-2], shape.end()[-1]);
    std::swap(strides.end()[-2], strides.end()[-1]);
    return {add_strided_read(builder_, stored, shape, strides), shape};
  }

  // Attention's scores are larger than what they come from, and than what comes of them. If they
  // would crowd the scratchpad, a few heads at a time go all the way to their next product.
  void make_in_parts(int64_t matrices) {
    const int64_t room = builder_.hardware().scratchpad_bytes;
    if (output_.elements() <= heuristics::kLargestWholeScores.of(room)) return;
    const int64_t matrix_bytes = output_.elements() / matrices;
    int64_t together = std::max<int64_t>(heuristics::kScoresAtOnce.of(room) / matrix_bytes, 1);
    // Only the last part may be short, and only if no axis outside the heads' starts over.
    const auto several = [](int32_t extent) { return extent > 1; };
    if (std::count_if(output_.shape.begin(), output_.shape.end() - 2, several) > 1) {
      while (matrices % together != 0) --together;
    }
    builder_.buffer(destination_).part_bytes = together * matrix_bytes;
  }

  // The input's shape with all that the windows reach beyond it.
  Shape padded_shape() const {
    const auto& [height, width] = op_.get<Window>();
    Shape shape = input_.shape;
    for (const auto& [axis, window] : {std::pair{1, height}, {2, width}}) {
      const int32_t reach =
          (output_.shape[axis] - 1) * window.stride + (window.size - 1) * window.dilation + 1;
      shape[axis] = std::max(reach, window.padding + shape[axis]);
    }
    return shape;
  }

  BufferId padded_input() {
    const BufferId source = builder_.buffer_of(op_.inputs[0]);
    const Shape shape = padded_shape();
    if (shape == input_.shape) return source;
    const auto& [height, width] = op_.get<Window>();
    const BufferId padded = builder_.temporary(element_count(shape));
    for (const BlockCopy& copy : padding_copies(
             input_.shape, shape, {0, height.padding, width.padding, 0}, input_.zero_point())) {
      add_copy(builder_, copy, source, padded, shape);
    }
    return padded;
  }

  // A row for each output pixel, with the bytes of one convolution group under its window.
  Matrix windows(BufferId padded, int64_t group) {
    const auto& [height, width] = op_.get<Window>();
    const std::vector<int64_t> from = strides_of(padded_shape());
    const int32_t depth = weights_.shape[3];
    const Shape shape{output_.shape[0], output_.shape[1], output_.shape[2],
                      height.size,      width.size,       depth};
    const std::vector<int64_t> strides{from[0],
                                       from[1] * height.stride,
                                       from[2] * width.stride,
                                       from[1] * height.dilation,
                                       from[2] * width.dilation,
                                       1};
    return {add_strided_read(builder_, padded, shape, strides, group * depth), 0,
            int64_t{height.size} * width.size * depth};
  }

  OutputStage stage_of(Span channels) const {
    OutputStage stage = stage_;
    const auto keep = [&](auto& list) {
      if (std::ssize(list) < output_.shape.back()) return;
      list = {list.begin() + channels.begin, list.begin() + channels.end()};
    };
    keep(stage.biases);
    keep(stage.scalings);
    return stage;
  }

  // `size` is [rows, depth, columns].
  void add(const Matrix& left, const Matrix& right, const Matrix& result, const Extent& size,
           const OutputStage& stage) {
    const auto [rows, depth, columns] = size;
    builder_.add(
        std::make_unique<MatrixProduct>(left_, right_),
        {{left.buffer, left.offset, {rows, depth, 1}, {left.row_stride, 1, 1}},
         {right.buffer, right.offset, {1, depth, columns}, {0, right.row_stride, 1}}},
        {result.buffer, result.offset, {rows, 1, columns}, {result.row_stride, columns, 1}}, stage);
  }

  Builder& builder_;
  const Operator& op_;
  const Tensor& input_;
  const Tensor& weights_;
  const Tensor& output_;
  BufferId destination_;
  Encoding left_, right_;
  OutputStage stage_;
};

}  // namespace

void lower_computed_product(Builder& builder, const Operator& op) {
  switch (op.kind) {
    case OpKind::kBatchMatMul:
      return ComputedProductLowering(builder, op).batch_matmul();
    case OpKind::kFullyConnected:
      return ComputedProductLowering(builder, op).fully_connected();
    case OpKind::kConv2d:
      return ComputedProductLowering(builder, op).convolution();
    default:
      fail_to_lower(op);
  }
}

}  // namespace systolix
