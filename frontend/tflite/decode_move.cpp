#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <optional>

#include "core/ir/limits.h"
#include "core/ir/shapes.h"
#include "frontend/tflite/decode.h"
#include "kernels/elements.h"

namespace systolix {
namespace {

// Replaces a -1 among `extents` by what is left over once the others are accounted for.
template <typename Leftover>
void resolve_wildcard(Shape& extents, int32_t neutral, const Leftover& leftover) {
  const auto wildcard = std::ranges::find(extents, -1);
  if (wildcard == extents.end()) return;
  *wildcard = neutral;
  *wildcard = checked_extent(leftover());
}

Shape reshaped(const Decoder& d) {
  const bool from_operand = d.has_operand(1) && d.operand(1).rank() == 1;
  Shape shape = from_operand ? d.integers(1)
                             : to_vector(d.stored_options<tflite::ReshapeOptions>().new_shape());
  // Old converters wrote a scalar's shape as [0].
  if (!from_operand && shape == Shape{0} && d.operand(0).elements() == 1) return {};
  resolve_wildcard(shape, 1, [&] {
    check_shape(shape, DataType::kInt8);
    return d.operand(0).elements() / std::max<int64_t>(element_count(shape), 1);
  });
  return shape;
}

Shape squeezed(const Decoder& d) {
  const Tensor& input = d.operand(0);
  const std::vector<int32_t> axes = resolve_axes(
      to_vector(d.stored_options<tflite::SqueezeOptions>().squeeze_dims()), input.rank());
  Shape shape;
  for (int32_t axis = 0; axis < input.rank(); ++axis) {
    const bool dropped =
        axes.empty() ? input.shape[axis] == 1 : std::ranges::binary_search(axes, axis);
    if (!dropped) shape.push_back(input.shape[axis]);
  }
  return shape;
}

Shape expanded(const Decoder& d) {
  Shape shape = d.shape(0);
  shape.insert(shape.begin() + resolve_axis(d.integers(1, 1)[0], d.operand(0).rank() + 1), 1);
  return shape;
}

Shape tiled(const Decoder& d) {
  Shape shape = d.integers(1, d.operand(0).rank());
  for (size_t axis = 0; axis < shape.size(); ++axis)
    shape[axis] = checked_extent(int64_t{shape[axis]} * d.shape(0)[axis]);
  return shape;
}

Shape depth_blocks(const Decoder& d) {
  const bool to_space = d.op.kind == OpKind::kDepthToSpace;
  const int64_t block = to_space ? d.stored_options<tflite::DepthToSpaceOptions>().block_size()
                                 : d.stored_options<tflite::SpaceToDepthOptions>().block_size();
  require(block > 0 && block <= kMaxWindow, "has block size {}", block);
  const Shape& in = d.shape(0, 4);
  const auto grow = [&](int64_t extent) { return checked_extent(extent * block); };
  const auto shrink = [&](int64_t extent) { return checked_extent(extent / block); };
  return to_space ? Shape{in[0], grow(in[1]), grow(in[2]), shrink(shrink(in[3]))}
                  : Shape{in[0], shrink(in[1]), shrink(in[2]), grow(grow(in[3]))};
}

// The functions from here to output_shape also set the options.

Shape batch_blocks(Decoder& d) {
  const bool to_batch = d.op.kind == OpKind::kSpaceToBatchNd;
  Shape shape = d.shape(0);
  BlockOptions options{d.integers(1), {}};
  require(options.block.size() < shape.size(), "has a block with too many axes");
  const std::vector<int32_t> margins = d.integers(2, 2 * std::ssize(options.block));
  for (size_t i = 0; i < options.block.size(); ++i) {
    const int64_t block = options.block[i];
    const int64_t margin = int64_t{margins[2 * i]} + margins[2 * i + 1];
    require(block > 0 && (to_batch ? shape[i + 1] + margin : shape[0]) % block == 0,
            "has a block of {}, which does not divide its input", block);
    shape[0] = checked_extent(to_batch ? shape[0] * block : shape[0] / block);
    shape[i + 1] =
        checked_extent(to_batch ? (shape[i + 1] + margin) / block : shape[i + 1] * block - margin);
    options.before.push_back(margins[2 * i]);
  }
  d.op.options = std::move(options);
  return shape;
}

Shape padded(Decoder& d) {
  Shape shape = d.shape(0);
  const std::vector<int32_t> margins = d.integers(1, 2 * std::ssize(shape));
  PadOptions options{
      {}, d.stored_options<tflite::MirrorPadOptions>().mode() == tflite::MirrorPadMode::SYMMETRIC};
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    options.before.push_back(margins[2 * axis]);
    shape[axis] = checked_extent(int64_t{shape[axis]} + margins[2 * axis] + margins[2 * axis + 1]);
  }
  d.op.options = std::move(options);
  return shape;
}

Shape sliced(Decoder& d) {
  const Tensor& input = d.operand(0);
  SliceOptions slice{d.integers(1, input.rank()), Shape(input.rank(), 1),
                     d.integers(2, input.rank())};
  for (int axis = 0; axis < input.rank(); ++axis) {
    if (slice.count[axis] == -1)
      slice.count[axis] = checked_extent(int64_t{input.shape[axis]} - slice.begin[axis]);
  }
  d.op.options = slice;
  return slice.count;
}

// Builds a slice from the items of a Python subscript, such as x[2, None, ..., ::-1].
class Subscript {
 public:
  explicit Subscript(const Shape& input) : input_(input) {}

  int axes_left() const { return static_cast<int>(input_.size() - slice.count.size()); }
  void new_axis() { shape.push_back(1); }

  void index(int64_t position) {
    const int64_t extent = next_extent();
    require(position >= -extent && position < extent, "takes index {} of {}", position, extent);
    append(position < 0 ? position + extent : position, 1, 1);
  }

  void range(std::optional<int64_t> begin, std::optional<int64_t> end, int64_t step) {
    require(step != 0, "has a step of 0");
    const int64_t extent = next_extent();
    const int64_t lowest = step > 0 ? 0 : -1;
    const int64_t highest = lowest + extent;
    const auto resolve = [&](int64_t bound) {
      return std::clamp(bound < 0 ? bound + extent : bound, lowest, highest);
    };
    const int64_t first = begin ? resolve(*begin) : step > 0 ? lowest : highest;
    const int64_t stop = end ? resolve(*end) : step > 0 ? highest : lowest;
    append(first, step, std::max<int64_t>((stop - first + step - (step > 0 ? 1 : -1)) / step, 0));
    shape.push_back(slice.count.back());
  }

  void whole_axes_until(int axes_to_leave) {
    while (axes_left() > axes_to_leave) range({}, {}, 1);
  }

  SliceOptions slice;
  Shape shape;

 private:
  int64_t next_extent() const {
    require(axes_left() > 0, "has more subscripts than {} has axes", to_string(input_));
    return input_[slice.count.size()];
  }

  void append(int64_t begin, int64_t step, int64_t count) {
    slice.begin.push_back(static_cast<int32_t>(begin));
    slice.step.push_back(static_cast<int32_t>(step));
    slice.count.push_back(static_cast<int32_t>(count));
  }

  const Shape& input_;
};

Shape strided_sliced(Decoder& d) {
  const auto& table = d.stored_options<tflite::StridedSliceOptions>();
  const std::vector<int32_t> begins = d.integers(1);
  const int items = static_cast<int>(begins.size());
  const std::vector<int32_t> ends = d.integers(2, items);
  const std::vector<int32_t> steps = d.integers(3, items);

  Subscript subscript(d.shape(0));
  for (int i = 0; i < items; ++i) {
    const auto marked = [i](int32_t mask) { return (mask >> i & 1) != 0; };
    const auto unless = [&](int32_t mask, int64_t bound) {
      return marked(mask) ? std::nullopt : std::optional(bound);
    };
    if (marked(table.ellipsis_mask())) {
      const uint32_t later = (1U << items) - (2U << i);
      subscript.whole_axes_until(std::popcount(later & ~table.new_axis_mask()));
    } else if (marked(table.new_axis_mask())) {
      subscript.new_axis();
    } else if (marked(table.shrink_axis_mask())) {
      subscript.index(marked(table.begin_mask()) ? 0 : begins[i]);
    } else {
      const int64_t end = int64_t{ends[i]} + (table.offset() ? begins[i] : 0);
      subscript.range(unless(table.begin_mask(), begins[i]), unless(table.end_mask(), end),
                      steps[i]);
    }
  }
  subscript.whole_axes_until(0);
  d.op.options = subscript.slice;
  return subscript.shape;
}

// For the kinds that keep only their first input. Empty if infer_shapes needs no help.
Shape output_shape(Decoder& d) {
  switch (d.op.kind) {
    case OpKind::kReshape:
      return reshaped(d);
    case OpKind::kSqueeze:
      return squeezed(d);
    case OpKind::kExpandDims:
      return expanded(d);
    case OpKind::kDensify:
      return d.shape(0);
    case OpKind::kTile:
      return tiled(d);
    case OpKind::kBroadcastTo:
      return d.integers(1);
    case OpKind::kDepthToSpace:
    case OpKind::kSpaceToDepth:
      return depth_blocks(d);
    case OpKind::kSpaceToBatchNd:
    case OpKind::kBatchToSpaceNd:
      return batch_blocks(d);
    case OpKind::kPad:
    case OpKind::kMirrorPad:
      return padded(d);
    case OpKind::kSlice:
      return sliced(d);
    case OpKind::kStridedSlice:
      return strided_sliced(d);
    case OpKind::kUnpack:
      d.op.options =
          Axis{resolve_axis(d.stored_options<tflite::UnpackOptions>().axis(), d.operand(0).rank())};
      return {};
    case OpKind::kTranspose:
      d.op.options = Axes{map_to<int32_t>(
          d.integers(1), [&](int32_t axis) { return resolve_axis(axis, d.operand(0).rank()); })};
      return {};
    case OpKind::kReverseV2:
      d.op.options = Axes{resolve_axes(d.integers(1), d.operand(0).rank())};
      return {};
    case OpKind::kShape:
    case OpKind::kRank:
    case OpKind::kZerosLike:
      return {};
    default:
      fail_internal("{} has no decoder", name_of(d.op.kind));
  }
}

void decode_split(Decoder& d) {
  const bool even = d.op.kind == OpKind::kSplit;
  const size_t data = even ? 1 : 0;
  const auto parts = static_cast<int32_t>(d.op.outputs.size());
  Shape shape = d.shape(data);
  const int32_t axis = resolve_axis(d.integers(even ? 0 : 2, 1)[0], d.operand(data).rank());
  Shape sizes = even ? Shape(parts, shape[axis] / parts) : d.integers(1, parts);
  resolve_wildcard(sizes, 0, [&] {
    return shape[axis] - std::accumulate(sizes.begin(), sizes.end(), int64_t{0});
  });
  for (int32_t i = 0; i < parts; ++i) {
    shape[axis] = sizes[i];
    d.set_output_shape(shape, i);
  }
  d.op.options = Axis{axis};
  d.keep_operands({data});
}

void decode_range(Decoder& d) {
  const auto number = [&](size_t position) {
    const Value scalar = d.value(position);
    require(element_count(scalar.shape) == 1, "needs scalars");
    return scalar.type == DataType::kFloat32 ? scalar.bytes.as<float>()[0]
                                             : static_cast<double>(to_integers(scalar)[0]);
  };
  const double distance = number(1) - number(0);
  const double steps = d.operand(0).type == DataType::kFloat32
                           ? static_cast<float>(distance) / static_cast<float>(number(2))
                           : distance / number(2);
  require(steps >= 0 && std::isfinite(steps), "has a step that never reaches its limit");
  d.set_output_shape({checked_extent(std::llround(std::min(std::ceil(steps), 1e18)))});
}

}  // namespace

void decode_move(Decoder& d) {
  const int rank = d.operand(0).rank();
  switch (d.op.kind) {
    case OpKind::kSplit:
    case OpKind::kSplitV:
      return decode_split(d);
    case OpKind::kRange:
      return decode_range(d);
    case OpKind::kFill:
      d.set_output_shape(d.integers(0));
      return d.keep_operands({1});
    case OpKind::kPadV2:
      d.set_output_shape(padded(d));
      if (d.has_operand(2)) return d.keep_operands({0, 2});
      d.op.kind = OpKind::kPad;
      return d.keep_operands({0});
    case OpKind::kConcatenation: {
      const auto& table = d.stored_options<tflite::ConcatenationOptions>();
      require(table.activation() == tflite::Activation::NONE, "cannot have a fused activation");
      d.op.options = Axis{rank == 0 ? 0 : resolve_axis(table.axis(), rank)};
      if (rank == 0) d.op.kind = OpKind::kPack;  // TFLite joins scalars into a vector
      return;
    }
    case OpKind::kPack:
      d.op.options = Axis{resolve_axis(d.stored_options<tflite::PackOptions>().axis(), rank + 1)};
      return;
    case OpKind::kGather: {
      const auto& table = d.stored_options<tflite::GatherOptions>();
      const int32_t batch_dims =
          table.batch_dims() + (table.batch_dims() < 0 ? d.operand(1).rank() : 0);
      d.op.options = GatherOptions{resolve_axis(table.axis(), rank), batch_dims};
      return;
    }
    case OpKind::kGatherNd:
      return;
    default:
      d.set_output_shape(output_shape(d));
      return d.keep_operands({0});
  }
}

}  // namespace systolix
