#include "core/ir/move_shapes.h"

#include <algorithm>
#include <numeric>

#include "core/ir/limits.h"
#include "core/ir/shapes.h"

namespace systolix {
namespace {

int axis_of(const Operator& op, int rank) {
  const int axis = op.get<Axis>().axis;
  require(axis >= 0 && axis < rank, "names axis {} of {}", axis, rank);
  return axis;
}

// The shape of the tensors `parts` laid end to end along `axis`.
Shape joined_shape(const Graph& graph, const std::vector<TensorId>& parts, int axis) {
  const Shape& first = graph.tensors[parts[0]].shape;
  require(axis < std::ssize(first), "names axis {} of {}", axis, first.size());
  Shape joined = first;
  int64_t total = 0;
  for (const TensorId id : parts) {
    const Shape& part = graph.tensors[id].shape;
    if (part.size() == joined.size()) joined[axis] = part[axis];
    require(part == joined, "cannot join {} with {} along axis {}", to_string(first),
            to_string(part), axis);
    total += part[axis];
  }
  joined[axis] = checked_extent(total);
  return joined;
}

Shape pack_shape(const Graph& graph, const Operator& op) {
  Shape shape = graph.input(op).shape;
  for (const TensorId id : op.inputs) {
    require(graph.tensors[id].shape == shape, "needs inputs of one shape");
  }
  const int axis = axis_of(op, graph.input(op).rank() + 1);
  shape.insert(shape.begin() + axis, checked_extent(std::ssize(op.inputs)));
  return shape;
}

std::vector<Shape> unpack_shapes(const Tensor& input, const Operator& op) {
  const int axis = axis_of(op, input.rank());
  require(input.shape[axis] == std::ssize(op.outputs), "has {} outputs for an axis of extent {}",
          op.outputs.size(), input.shape[axis]);
  Shape shape = input.shape;
  shape.erase(shape.begin() + axis);
  return {op.outputs.size(), shape};
}

Shape transpose_shape(const Tensor& input, const std::vector<int32_t>& order) {
  std::vector<int32_t> all(input.rank());
  std::iota(all.begin(), all.end(), 0);
  require(std::ranges::is_permutation(order, all), "{} is no order of the axes of {}",
          to_string(order), to_string(input.shape));
  return permuted(input.shape, order);
}

Shape gather_shape(const Shape& data, const Shape& indices, const GatherOptions& options) {
  const auto [axis, batch_dims] = options;
  require(batch_dims >= 0 && batch_dims <= axis && axis < std::ssize(data) &&
              batch_dims <= std::ssize(indices) &&
              std::equal(data.begin(), data.begin() + batch_dims, indices.begin()),
          "cannot index axis {} of {} with {}", axis, to_string(data), to_string(indices));
  Shape shape(data.begin(), data.begin() + axis);
  shape.insert(shape.end(), indices.begin() + batch_dims, indices.end());
  shape.insert(shape.end(), data.begin() + axis + 1, data.end());
  return shape;
}

Shape gather_nd_shape(const Shape& data, const Shape& indices) {
  require(!indices.empty() && indices.back() <= std::ssize(data), "cannot index {} with {}",
          to_string(data), to_string(indices));
  Shape shape(indices.begin(), indices.end() - 1);
  shape.insert(shape.end(), data.begin() + indices.back(), data.end());
  return shape;
}

// The predicates below tell whether an operator can make `output` from `input`.

bool slice_fits(const Shape& input, const Shape& output, const SliceOptions& slice) {
  const size_t rank = input.size();
  if (slice.begin.size() != rank || slice.step.size() != rank || slice.count.size() != rank) {
    return false;
  }
  for (size_t axis = 0; axis < rank; ++axis) {
    if (slice.count[axis] < 0 || slice.count[axis] > input[axis]) return false;
    const int64_t first = slice.begin[axis];
    const int64_t last = first + int64_t{slice.step[axis]} * (slice.count[axis] - 1);
    const bool inside = std::min(first, last) >= 0 && std::max(first, last) < input[axis];
    if (slice.count[axis] > 0 && !inside) return false;
  }
  return element_count(slice.count) == element_count(output);
}

bool pad_fits(const Shape& input, const Shape& output, const PadOptions& pad, bool mirrors) {
  if (pad.before.size() != input.size() || output.size() != input.size()) return false;
  for (size_t axis = 0; axis < input.size(); ++axis) {
    const int64_t before = pad.before[axis];
    const int64_t after = output[axis] - before - input[axis];
    if (std::min(before, after) < 0) return false;
    if (mirrors && std::max(before, after) > input[axis] - (pad.repeat_edge ? 0 : 1)) return false;
  }
  return true;
}

bool repeats_fit(const Shape& input, const Shape& output) {
  return std::ranges::equal(
      input, output, [](int32_t in, int32_t out) { return in == 0 ? out == 0 : out % in == 0; });
}

bool depth_blocks_fit(const Shape& deep, const Shape& wide) {
  if (deep.size() != 4 || wide.size() != 4 || element_count(deep) == 0) return false;
  const int64_t block = wide[1] / deep[1];
  return wide[0] == deep[0] && wide[1] == deep[1] * block && wide[2] == deep[2] * block &&
         wide[3] * block * block == deep[3];
}

bool batch_blocks_fit(const Shape& batched, const Shape& whole, const BlockOptions& options) {
  const size_t spatial = options.block.size();
  if (batched.size() != whole.size() || spatial >= whole.size() ||
      options.before.size() != spatial) {
    return false;
  }
  int64_t batches = whole[0];
  for (size_t i = 0; i < spatial; ++i) {
    const int64_t block = options.block[i];
    const int64_t before = options.before[i];
    batches *= block;
    if (block < 1 || block > kMaxWindow || batches > batched[0] || before < 0 ||
        before + whole[i + 1] > batched[i + 1] * block) {
      return false;
    }
  }
  const auto rest = static_cast<int>(spatial + 1);
  return batches == batched[0] &&
         std::equal(whole.begin() + rest, whole.end(), batched.begin() + rest);
}

// Whether every element that one side of `copy` touches lies inside `tensor`.
bool stays_inside(const Tensor& tensor, const BlockCopy& copy, int64_t offset,
                  int64_t BlockCopy::Loop::*stride) {
  const int64_t size = tensor.elements();
  int64_t lowest = offset;
  int64_t highest = offset;
  for (const BlockCopy::Loop& loop : copy.loops) {
    if (lowest < 0 || highest >= size || loop.*stride > size || loop.*stride < -size) return false;
    (loop.*stride < 0 ? lowest : highest) += loop.*stride * (loop.count - 1);
  }
  return lowest >= 0 && highest < size;
}

bool copies_fit(const Graph& graph, const Operator& op) {
  std::vector<int64_t> unwritten;
  for (const TensorId id : op.outputs) unwritten.push_back(graph.tensors[id].elements());
  for (const BlockCopy& copy : op.get<CopyList>()) {
    if (copy.input < BlockCopy::kFill || copy.input >= std::ssize(op.inputs) || copy.output < 0 ||
        copy.output >= std::ssize(op.outputs) || copy.loops.size() > size_t{2} * kMaxRank) {
      return false;
    }
    int64_t count = 1;
    for (const BlockCopy::Loop& loop : copy.loops) {
      if (loop.count < 1 || loop.count > unwritten[copy.output] / count) return false;
      count *= loop.count;
    }
    unwritten[copy.output] -= count;
    const bool reads_inside = copy.input == BlockCopy::kFill ||
                              stays_inside(graph.input(op, copy.input), copy, copy.source_offset,
                                           &BlockCopy::Loop::source_stride);
    if (!reads_inside || !stays_inside(graph.output(op, copy.output), copy, copy.destination_offset,
                                       &BlockCopy::Loop::destination_stride)) {
      return false;
    }
  }
  return std::ranges::count(unwritten, 0) == std::ssize(unwritten);
}

bool outputs_fit(const Graph& graph, const Operator& op) {
  const Shape& input = graph.input(op).shape;
  const Shape& output = graph.output(op).shape;
  switch (op.kind) {
    case OpKind::kSplit:
    case OpKind::kSplitV:
      return joined_shape(graph, op.outputs, axis_of(op, graph.input(op).rank())) == input;
    case OpKind::kSlice:
    case OpKind::kStridedSlice:
      return slice_fits(input, output, op.get<SliceOptions>());
    case OpKind::kPadV2:
      require(graph.input(op, 1).elements() == 1, "needs a scalar to fill with");
      [[fallthrough]];
    case OpKind::kPad:
    case OpKind::kMirrorPad:
      return pad_fits(input, output, op.get<PadOptions>(), op.kind == OpKind::kMirrorPad);
    case OpKind::kTile:
      return repeats_fit(input, output);
    case OpKind::kBroadcastTo:
      return broadcast_shapes(input, output) == output;
    case OpKind::kDepthToSpace:
      return depth_blocks_fit(input, output);
    case OpKind::kSpaceToDepth:
      return depth_blocks_fit(output, input);
    case OpKind::kBatchToSpaceNd:
      return batch_blocks_fit(input, output, op.get<BlockOptions>());
    case OpKind::kSpaceToBatchNd:
      return batch_blocks_fit(output, input, op.get<BlockOptions>());
    case OpKind::kCopy:
      return copies_fit(graph, op);
    default:
      fail_internal("{} has no shape rule", name_of(op.kind));
  }
}

}  // namespace

std::vector<Shape> infer_move_shapes(const Graph& graph, const Operator& op) {
  const Tensor& input = graph.input(op);
  switch (op.kind) {
    case OpKind::kConcatenation:
      return {joined_shape(graph, op.inputs, axis_of(op, input.rank()))};
    case OpKind::kPack:
      return {pack_shape(graph, op)};
    case OpKind::kUnpack:
      return unpack_shapes(input, op);
    case OpKind::kTranspose:
      return {transpose_shape(input, op.get<Axes>().axes)};
    case OpKind::kReverseV2:
      return {input.shape};
    case OpKind::kGather:
      return {gather_shape(input.shape, graph.input(op, 1).shape, op.get<GatherOptions>())};
    case OpKind::kGatherNd:
      return {gather_nd_shape(input.shape, graph.input(op, 1).shape)};
    default:
      break;
  }
  require(outputs_fit(graph, op), "has parameters that cannot make {} from {}",
          to_string(graph.output(op).shape), to_string(input.shape));
  std::vector<Shape> shapes;
  shapes.reserve(op.outputs.size());
  for (const TensorId id : op.outputs) shapes.push_back(graph.tensors[id].shape);
  return shapes;
}

}  // namespace systolix
