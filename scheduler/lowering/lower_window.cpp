// Pooling, reductions and bilinear resizing.
#include <algorithm>

#include "kernels/reduce.h"
#include "scheduler/heuristics.h"
#include "scheduler/layers/convolution.h"
#include "scheduler/layers/pool.h"
#include "scheduler/layers/resize.h"
#include "scheduler/lowering/builder.h"
#include "scheduler/lowering/scaling.h"

namespace systolix {
namespace {

// A batch of images in one buffer.
struct Images {
  BufferId buffer = 0;
  Shape shape;
};

Images images_of(Builder& builder, TensorId tensor) {
  return {builder.buffer_of(tensor), builder.graph().tensors[tensor].shape};
}

// One layer from `make` for each image.
template <typename Make>
void add_images(Builder& builder, const Images& input, const Images& output,
                const OutputStage& stage, const Make& make) {
  for (int64_t batch = 0; batch < input.shape[0]; ++batch) {
    builder.add(make(), {dense_view(input.buffer, image_of(input.shape), batch)},
                dense_view(output.buffer, image_of(output.shape), batch), stage);
  }
}

Pool::Kind pool_kind(const Operator& op) {
  switch (op.kind) {
    case OpKind::kAveragePool2d:
      return Pool::Kind::kAverage;
    case OpKind::kMaxPool2d:
    case OpKind::kReduceMax:
      return Pool::Kind::kMaximum;
    case OpKind::kReduceMin:
      return Pool::Kind::kMinimum;
    case OpKind::kSum:
    case OpKind::kMean:  // its division is part of the output's scaling
      return Pool::Kind::kSum;
    default:
      fail_to_lower(op);
  }
}

// A reduction's input as [kept, reduced, kept], reordered first if its reduced axes lie apart.
View reduction_input(Builder& builder, const Operator& op) {
  const Shape& shape = builder.graph().input(op).shape;
  const std::vector<int32_t>& axes = op.get<Axes>().axes;
  int32_t last = -1;
  for (const int32_t axis : axes) {
    if (shape[axis] > 1) last = axis;
  }

  std::array<std::vector<int32_t>, 3> parts;
  Extent extent{1, 1, 1};
  for (int32_t axis = 0; axis < std::ssize(shape); ++axis) {
    if (shape[axis] == 1) continue;
    const int part = std::ranges::count(axes, axis) > 0 ? kX : axis < last ? kY : kC;
    parts[part].push_back(axis);
    extent[part] *= shape[axis];
  }
  std::vector<int32_t> order;
  for (const std::vector<int32_t>& part : parts)
    order.insert(order.end(), part.begin(), part.end());

  const BufferId source = builder.buffer_of(op.inputs[0]);
  if (std::ranges::is_sorted(order)) return dense_view(source, extent);
  return dense_view(
      add_strided_read(builder, source, permuted(shape, order), permuted(strides_of(shape), order)),
      extent);
}

}  // namespace

void lower_pool(Builder& builder, const Operator& op) {
  const Tensor& output = builder.graph().output(op);
  const Pool::Kind kind = pool_kind(op);
  // Pools work on stored values, as if their zero point were 0.
  OutputStage stage;
  stage.finish = finish_of(
      output, 0, activation_range(op.activation, output.type, output.scale(), output.zero_point()));
  Images source = images_of(builder, op.inputs[0]);
  const auto add = [&](const Window& window, const Images& destination) {
    add_images(builder, source, destination, stage,
               [&] { return std::make_unique<Pool>(kind, window, encoding_of(output, 0)); });
    source = destination;
  };

  // A maximum can go along the rows first, which saves taps where windows overlap.
  Window window = op.get<Window>();
  const int64_t rows = output.shape[1];
  const int64_t at_once = rows * window.height.size * window.width.size;
  const int64_t in_two = int64_t{source.shape[1]} * window.width.size + rows * window.height.size;
  if (kind == Pool::Kind::kMaximum && in_two < heuristics::kTwoLayerMaximumTaps.of(at_once)) {
    const Shape shape{output.shape[0], source.shape[1], output.shape[2], output.shape[3]};
    add({{}, std::exchange(window.width, {})}, {builder.temporary(element_count(shape)), shape});
  }
  add(window, images_of(builder, op.outputs[0]));
}

void lower_reduction(Builder& builder, const Operator& op) {
  const Tensor& input = builder.graph().input(op);
  const Tensor& output = builder.graph().output(op);
  const Pool::Kind kind = pool_kind(op);
  const View source = reduction_input(builder, op);
  const auto [outer, reduced, inner] = source.extent;
  const View destination = dense_view(builder.buffer_of(op.outputs[0]), {outer, 1, inner});
  const Window window{.height = {}, .width = {.size = static_cast<int32_t>(reduced)}};
  OutputStage stage;

  if (kind != Pool::Kind::kSum) {
    stage.finish = finish_of(output, 0, range_of(output.type));
    return builder.add(std::make_unique<Pool>(kind, window, encoding_of(input, 0)), {source},
                       destination, stage);
  }

  const SumParams params = sum_params(builder.graph(), op);
  const Encoding encoding = encoding_of(input, params.input_zero_point);
  stage.scalings = {scaling_of(params.multiplier)};
  stage.finish = finish_of(output, params.output_zero_point, params.range);
  if (inner > 1) {
    return builder.add(std::make_unique<Pool>(kind, window, encoding), {source}, destination,
                       stage);
  }
  // The lanes cannot add across themselves, but the array's rows do.
  stage.biases = {static_cast<int32_t>(-reduced * encoding.zero)};
  builder.add(std::make_unique<Convolution>(Window{}, encoding, Weights::ones(reduced)),
              {dense_view(source.buffer, {outer, 1, reduced})}, destination, stage);
}

void lower_resize(Builder& builder, const Operator& op) {
  if (op.kind != OpKind::kResizeBilinear) fail_to_lower(op);
  const Shape& input = builder.graph().input(op).shape;
  const Shape& output = builder.graph().output(op).shape;
  const auto taps = [&](int axis) {
    return bilinear_taps(input[axis], output[axis], op.get<ResizeOptions>());
  };
  OutputStage stage;
  stage.scalings = {{.multiplier = 1, .shift = 2 * BilinearTap::kBits}};
  stage.finish.rounding = isa::Rounding::kOnce;
  add_images(builder, images_of(builder, op.inputs[0]), images_of(builder, op.outputs[0]), stage,
             [&] { return std::make_unique<Resize>(taps(1), taps(2)); });
}

}  // namespace systolix
