// Makers of operators that only move elements.
#include <algorithm>
#include <numeric>

#include "core/support/arithmetic.h"
#include "verify/random/makers.h"

namespace systolix::random_graphs {
namespace {

using enum OpKind;

constexpr int kHighestRank = 6;

// Channels half of the time.
int any_axis(Dice& dice, const Shape& shape) {
  return dice.one_in(2) ? static_cast<int>(shape.size()) - 1 : dice.below(shape.size());
}

void add_parts(Builder& builder, const Operator& op, const std::vector<Shape>& shapes) {
  std::vector<Tensor> parts(shapes.size(), builder.tensor(op.inputs[0]));
  for (size_t i = 0; i < parts.size(); ++i) parts[i].shape = shapes[i];
  builder.add(op, std::move(parts));
}

void add_concatenation(Builder& builder, std::vector<TensorId> parts, int axis) {
  builder.dice().shuffle(parts);
  Shape shape = builder.shape(parts[0]);
  shape[axis] = 0;
  for (const TensorId id : parts) shape[axis] += builder.shape(id)[axis];
  builder.add_alike(operation(kConcatenation, parts, Axis{axis}), shape);
}

}  // namespace

std::vector<int32_t> some_axes(Dice& dice, int rank) {
  const int mask = dice.between(1, (1 << rank) - 1);
  std::vector<int32_t> axes;
  for (int axis = 0; axis < rank; ++axis) {
    if ((mask >> axis & 1) != 0) axes.push_back(axis);
  }
  return axes;
}

void make_reshape(Builder& builder) {
  const TensorId data = builder.pick();
  const auto elements = static_cast<int>(builder.tensor(data).elements());
  builder.add_alike(operation(kReshape, {data}),
                    builder.shape_of_size(elements, builder.dice().between(1, kHighestRank)));
}

void make_concatenation(Builder& builder) {
  Dice& dice = builder.dice();
  std::vector parts{builder.pick()};
  const Shape first = builder.shape(parts[0]);
  const int axis = any_axis(dice, first);
  for (int more = dice.between(1, 3); more > 0; --more) {
    Shape shape = first;
    if (dice.one_in(2)) shape[axis] = dice.any_size(first[axis] + 4);
    parts.push_back(sibling(builder, parts[0], shape));
  }
  add_concatenation(builder, parts, axis);
}

// Convolutions of one image side by side, as in Inception and DenseNet.
void make_branches(Builder& builder) {
  Dice& dice = builder.dice();
  const TensorId image = builder.pick_image();
  std::vector<TensorId> parts;
  if (dice.one_in(2)) parts.push_back(image);
  for (const size_t count = dice.between(2, 3); parts.size() < count;) {
    const TensorId branch = convolve_in_place(builder, image, dice.any_size(40));
    if (!parts.empty()) builder.requantize_last(builder.tensor(parts[0]).quantization);
    parts.push_back(branch);
  }
  add_concatenation(builder, parts, 3);
}

void make_split(Builder& builder) {
  Dice& dice = builder.dice();
  const TensorId data = builder.pick();
  const Shape whole = builder.shape(data);
  const int axis = any_axis(dice, whole);
  const bool is_even = dice.one_in(2);
  const int count = dice.between(2, 4);
  need(is_even ? whole[axis] % count == 0 : whole[axis] >= count);
  std::vector<Shape> shapes(count, whole);
  for (int part = 0, left = whole[axis]; part < count; left -= shapes[part++][axis]) {
    const int later = count - 1 - part;
    shapes[part][axis] = is_even || later == 0 ? left / (later + 1) : dice.between(1, left - later);
  }
  add_parts(builder, operation(is_even ? kSplit : kSplitV, {data}, Axis{axis}), shapes);
}

void make_pack(Builder& builder) {
  Dice& dice = builder.dice();
  std::vector parts{builder.pick()};
  Shape shape = builder.shape(parts[0]);
  need(shape.size() < kHighestRank);
  for (int more = dice.below(3); more > 0; --more) {
    parts.push_back(sibling(builder, parts[0], shape));
  }
  const int axis = dice.below(shape.size() + 1);
  shape.insert(shape.begin() + axis, static_cast<int>(parts.size()));
  builder.add_alike(operation(kPack, parts, Axis{axis}), shape);
}

void make_unpack(Builder& builder) {
  const TensorId data = builder.pick();
  Shape shape = builder.shape(data);
  const int axis = builder.dice().below(shape.size());
  const size_t count = shape[axis];
  need(shape.size() > 1 && count <= 4);
  shape.erase(shape.begin() + axis);
  add_parts(builder, operation(kUnpack, {data}, Axis{axis}), {count, shape});
}

void make_slice(Builder& builder) {
  Dice& dice = builder.dice();
  const TensorId data = builder.pick();
  const Shape whole = builder.shape(data);
  const bool is_strided = dice.one_in(2);
  SliceOptions slice{Shape(whole.size(), 0), Shape(whole.size(), 1), whole};
  for (const int axis : some_axes(dice, static_cast<int>(whole.size()))) {
    const int step = !is_strided ? 1 : builder.is_extreme() ? dice.any_size(200) : dice.any_size(3);
    const int first = dice.below(whole[axis] / 3 + 1);
    const int last = whole[axis] - 1 - dice.below(whole[axis] / 3 + 1);
    const bool reverses = is_strided && dice.one_in(4);
    slice.begin[axis] = reverses ? last : first;
    slice.step[axis] = reverses ? -step : step;
    slice.count[axis] = (last - first) / step + 1;
  }
  builder.add_alike(operation(is_strided ? kStridedSlice : kSlice, {data}, slice), slice.count);
}

void make_pad(Builder& builder) {
  Dice& dice = builder.dice();
  const TensorId data = builder.pick();
  const Tensor input = builder.tensor(data);
  const OpKind kind = dice.of({kPad, kPad, kPadV2, kMirrorPad});
  PadOptions pad{Shape(input.rank(), 0), kind == kMirrorPad && dice.one_in(2)};
  Shape shape = input.shape;
  const bool is_spatial = input.rank() == 4 && !dice.one_in(3);
  for (const int axis : is_spatial ? std::vector{1, 2} : some_axes(dice, input.rank())) {
    int most = builder.is_extreme() ? 300 : 3;
    if (kind == kMirrorPad) most = std::min(most, shape[axis] - (pad.repeat_edge ? 0 : 1));
    pad.before[axis] = dice.between(0, most);
    shape[axis] += pad.before[axis] + dice.between(0, most);
  }
  Operator op = operation(kind, {data}, pad);
  if (kind == kPadV2) op.inputs.push_back(builder.constant(input.type, {}, input.quantization));
  builder.add_alike(op, shape);
  if (is_spatial && dice.one_in(2)) dice.of({make_convolution, make_depthwise, make_pool})(builder);
}

TensorId add_transpose(Builder& builder, TensorId data, const std::vector<int32_t>& order) {
  return builder.add_alike(operation(kTranspose, {data}, Axes{order}),
                           permuted(builder.shape(data), order));
}

TensorId computed(Builder& builder, DataType type, const Shape& shape) {
  Dice& dice = builder.dice();
  const auto wanted = static_cast<int>(element_count(shape));
  std::vector<TensorId> sources = builder.operands();
  std::erase_if(sources, [&](TensorId id) {
    return builder.tensor(id).type != type || builder.tensor(id).elements() < wanted;
  });
  if (!sources.empty() && dice.one_in(2)) {
    const TensorId source = dice.of(sources);
    const auto elements = static_cast<int>(builder.tensor(source).elements());
    const TensorId flat = builder.add_alike(operation(kReshape, {source}), {elements});
    const SliceOptions run{{dice.between(0, elements - wanted)}, {1}, {wanted}};
    const TensorId part = builder.add_alike(operation(kSlice, {flat}, run), {wanted});
    return builder.add_alike(operation(kReshape, {part}), shape);
  }
  const Quantization quantization = builder.any_quantization(type);
  if (!dice.one_in(3)) return builder.input(type, shape, quantization);
  std::vector<int32_t> order(shape.size());
  std::iota(order.begin(), order.end(), 0);
  std::swap(order[dice.below(order.size() - 1)], order.back());  // which undoes itself
  return add_transpose(builder, builder.input(type, permuted(shape, order), quantization), order);
}

void make_transpose(Builder& builder) {
  const TensorId data = builder.pick();
  std::vector<int32_t> order(builder.shape(data).size());
  std::iota(order.begin(), order.end(), 0);
  builder.dice().shuffle(order);
  add_transpose(builder, data, order);
}

void make_reverse(Builder& builder) {
  const TensorId data = builder.pick();
  const Tensor input = builder.tensor(data);
  builder.add_alike(operation(kReverseV2, {data}, Axes{some_axes(builder.dice(), input.rank())}),
                    input.shape);
}

void make_repeat(Builder& builder) {
  Dice& dice = builder.dice();
  const TensorId data = builder.pick();
  Shape shape = builder.shape(data);
  const OpKind kind = dice.of({kTile, kBroadcastTo});
  for (const int axis : some_axes(dice, static_cast<int>(shape.size()))) {
    if (kind == kTile || shape[axis] == 1) shape[axis] *= dice.any_size(shape[axis] > 1 ? 3 : 40);
  }
  builder.add_alike(operation(kind, {data}), shape);
}

void make_depth_blocks(Builder& builder) {
  const TensorId image = builder.pick_image();
  const Shape in = builder.shape(image);
  const int side = builder.dice().of({2, 2, 3, 4});
  if (builder.dice().one_in(2)) {
    need(in[3] % (side * side) == 0);
    builder.add_alike(operation(kDepthToSpace, {image}),
                      {in[0], in[1] * side, in[2] * side, in[3] / (side * side)});
  } else {
    need(in[1] % side == 0 && in[2] % side == 0);
    builder.add_alike(operation(kSpaceToDepth, {image}),
                      {in[0], in[1] / side, in[2] / side, in[3] * side * side});
  }
}

// Space to batch, perhaps a convolution, and perhaps back: how converters write dilation.
void make_batch_blocks(Builder& builder) {
  Dice& dice = builder.dice();
  TensorId image = builder.pick_image();
  Shape shape = builder.shape(image);
  BlockOptions options{{dice.between(1, 3), dice.between(1, 3)}, {dice.below(3), dice.below(3)}};
  for (const int i : {0, 1}) {
    shape[0] *= options.block[i];
    shape[i + 1] = static_cast<int>(ceil_div(shape[i + 1] + options.before[i], options.block[i]));
  }
  image = builder.add_alike(operation(kSpaceToBatchNd, {image}, options), shape);
  if (dice.one_in(2)) image = convolve_in_place(builder, image, shape[3]);
  if (dice.one_in(4)) return;
  for (const int i : {0, 1}) {
    options.before[i] = dice.below(2);
    shape[0] /= options.block[i];
    shape[i + 1] = shape[i + 1] * options.block[i] - options.before[i] - dice.below(2);
    need(shape[i + 1] > 0);
  }
  builder.add_alike(operation(kBatchToSpaceNd, {image}, options), shape);
}

void make_gather(Builder& builder) {
  Dice& dice = builder.dice();
  const TensorId data = builder.pick();
  Shape shape = builder.shape(data);
  const bool is_nd = dice.one_in(3);
  const int axis = is_nd ? 0 : dice.below(shape.size());
  const int depth = is_nd ? 1 + dice.below(shape.size()) : 1;  // the axes that one index spans
  const int count = dice.any_size(40);
  std::vector<int32_t> indices(size_t{1} * count * depth);
  for (size_t i = 0; i < indices.size(); ++i) indices[i] = dice.below(shape[axis + i % depth]);
  shape.erase(shape.begin() + axis + 1, shape.begin() + axis + depth);
  shape[axis] = count;
  builder.add_alike(
      is_nd ? operation(kGatherNd, {data, builder.integers({count, depth}, indices)})
            : operation(kGather, {data, builder.integers({count}, indices)}, GatherOptions{axis}),
      shape);
}

}  // namespace systolix::random_graphs
