#include "kernels/move.h"

#include <algorithm>
#include <cstring>

#include "core/ir/quantized.h"
#include "core/support/error.h"
#include "kernels/axis_map.h"
#include "kernels/block_copy.h"
#include "kernels/elements.h"
#include "kernels/resize.h"
#include "kernels/unary.h"

namespace systolix {
namespace {

bool is_gather(OpKind kind) { return kind == OpKind::kGather || kind == OpKind::kGatherNd; }

int64_t elements_before(const Shape& shape, int axis) {
  return element_count(std::span(shape).first(axis));
}
int64_t elements_from(const Shape& shape, int axis) {
  return element_count(std::span(shape).subspan(axis));
}

// Joining or splitting along an axis: each part is a range of columns in a matrix.
CopyList part_copies(const Graph& graph, const Operator& op, bool joins) {
  const Shape& whole = (joins ? graph.output(op) : graph.input(op)).shape;
  const std::vector<TensorId>& parts = joins ? op.inputs : op.outputs;
  const int64_t rows = elements_before(whole, op.get<Axis>().axis);
  const int64_t pitch = elements_from(whole, op.get<Axis>().axis);
  CopyList copies;
  int64_t column = 0;
  for (int32_t i = 0; i < std::ssize(parts); ++i) {
    const int64_t width = graph.tensors[parts[i]].elements() / rows;
    copies.push_back(joins ? BlockCopy{i, 0, 0, 0, column, {{rows, width, pitch}, {width, 1, 1}}}
                           : BlockCopy{0, i, 0, column, 0, {{rows, pitch, width}, {width, 1, 1}}});
    column += width;
  }
  return copies;
}

BlockCopy slice_copy(const Shape& input, const SliceOptions& slice) {
  std::vector<int64_t> strides = strides_of(input);
  int64_t offset = 0;
  for (size_t axis = 0; axis < input.size(); ++axis) {
    offset += slice.begin[axis] * strides[axis];
    strides[axis] *= slice.count[axis] > 1 ? slice.step[axis] : 0;
  }
  return strided_read(slice.count, strides, offset);
}

BlockCopy reverse_copy(const Shape& shape, const std::vector<int32_t>& axes) {
  SliceOptions slice{{}, {}, shape};
  for (int32_t axis = 0; axis < std::ssize(shape); ++axis) {
    const bool reversed = std::ranges::find(axes, axis) != axes.end();
    slice.begin.push_back(reversed ? shape[axis] - 1 : 0);
    slice.step.push_back(reversed ? -1 : 1);
  }
  return slice_copy(shape, slice);
}

BlockCopy repeating_copy(const Shape& input, const Shape& output) {
  const std::vector<int64_t> dense = strides_of(input);
  Shape shape;
  std::vector<int64_t> strides;
  for (size_t axis = 0; axis < input.size(); ++axis) {
    shape.insert(shape.end(), {output[axis] / input[axis], input[axis]});
    strides.insert(strides.end(), {0, dense[axis]});
  }
  return strided_read(shape, strides);
}

BlockCopy transpose_copy(const Shape& input, const std::vector<int32_t>& order) {
  return strided_read(permuted(input, order), permuted(strides_of(input), order));
}

// Both directions exchange the column of the deep tensor with the row within a block.
BlockCopy depth_block_copy(const Shape& input, const Shape& output) {
  const Shape& deep = input[3] > output[3] ? input : output;
  const Shape& wide = input[3] > output[3] ? output : input;
  const int32_t block = wide[1] / deep[1];
  Shape view{deep[0] * deep[1], deep[2], block, block * wide[3]};
  if (&input == &wide) std::swap(view[1], view[2]);
  return transpose_copy(view, {0, 2, 1, 3});
}

// `border` is the input from which the borders come: 0 for a mirror, or BlockCopy::kFill.
CopyList pad_copies(const Shape& input, const Shape& output, const PadOptions& pad,
                    int32_t border) {
  const std::vector<int64_t> from = strides_of(input);
  const std::vector<int64_t> to = strides_of(output);
  const int64_t skip = pad.repeat_edge ? 0 : 1;

  std::vector<AxisMap> axes;
  for (size_t axis = 0; axis < input.size(); ++axis) {
    AxisMap map{{}, {{output[axis], 0, to[axis]}}};
    int64_t position = 0;
    const auto append = [&](int32_t source, int64_t count, int64_t first, int64_t direction) {
      if (count == 0) return;
      map.runs.push_back({source,
                          0,
                          0,
                          first * from[axis],
                          position * to[axis],
                          {{count, direction * from[axis], to[axis]}}});
      position += count;
    };
    append(border, pad.before[axis], pad.before[axis] - 1 + skip, -1);
    append(0, input[axis], 0, 1);
    append(border, output[axis] - position, input[axis] - 1 - skip, -1);
    axes.push_back(std::move(map));
  }
  return combine_axes(axes);
}

// One spatial axis of SPACE_TO_BATCH_ND or BATCH_TO_SPACE_ND. Position p of the whole tensor is at
// index (p + before) / block of phase (p + before) % block in the batched one.
struct BlockAxis {
  int64_t block;
  int64_t before;
  int64_t whole_extent;
  int64_t whole_stride;
  int64_t batched_extent;
  int64_t batched_stride;
  int64_t phase_stride;

  AxisMap to_space() const {
    std::vector<int64_t> offsets;
    for (int64_t p = before; p < before + whole_extent; ++p) {
      offsets.push_back(p % block * phase_stride + p / block * batched_stride);
    }
    return listed_axis(offsets, whole_stride);
  }

  AxisMap to_batch() const {
    AxisMap map{{}, {{block, 0, phase_stride}, {batched_extent, 0, batched_stride}}};
    for (int64_t phase = 0; phase < block; ++phase) {
      std::vector<int64_t> offsets;
      for (int64_t index = 0; index < batched_extent; ++index) {
        const int64_t p = index * block + phase - before;
        offsets.push_back(p >= 0 && p < whole_extent ? p * whole_stride : kNoSource);
      }
      for (BlockCopy& run : listed_axis(offsets, batched_stride).runs) {
        run.destination_offset += phase * phase_stride;
        map.runs.push_back(std::move(run));
      }
    }
    map.runs = roll_up(std::move(map.runs));
    return map;
  }
};

CopyList batch_block_copies(const Shape& whole, const Shape& batched, const Operator& op) {
  const auto& [block, before] = op.get<BlockOptions>();
  const bool to_batch = op.kind == OpKind::kSpaceToBatchNd;
  const std::vector<int64_t> whole_strides = strides_of(whole);
  const std::vector<int64_t> batched_strides = strides_of(batched);

  BlockCopy::Loop batches{whole[0], batched_strides[0], whole_strides[0]};
  if (to_batch) std::swap(batches.source_stride, batches.destination_stride);
  std::vector<AxisMap> axes{linear_axis(batches), linear_axis({whole_strides[block.size()], 1, 1})};
  int64_t phase_stride = element_count(batched);
  for (size_t i = 0; i < block.size(); ++i) {
    phase_stride /= block[i];
    const BlockAxis axis{block[i],       before[i],
                         whole[i + 1],   whole_strides[i + 1],
                         batched[i + 1], batched_strides[i + 1],
                         phase_stride};
    axes.push_back(to_batch ? axis.to_batch() : axis.to_space());
  }
  return combine_axes(axes);
}

// Also serves a bilinear resize that blends nothing, whose every axis is kept or repeated.
CopyList resize_copies(const Shape& input, const Shape& output, const Operator& op) {
  const bool nearest = op.kind == OpKind::kResizeNearestNeighbor;
  const ResizeOptions options = nearest ? op.get<ResizeOptions>() : ResizeOptions{};
  const std::vector<int64_t> from = strides_of(input);
  const std::vector<int64_t> to = strides_of(output);
  const auto resized = [&](int axis) {
    return listed_axis(map_to<int64_t>(nearest_positions(input[axis], output[axis], options),
                                       [&](int32_t position) { return position * from[axis]; }),
                       to[axis]);
  };
  return combine_axes({linear_axis({input[0], from[0], to[0]}), resized(1), resized(2),
                       linear_axis({input[3], 1, 1})});
}

int64_t checked_index(int64_t index, int32_t extent, const Operator& op) {
  if (index < 0 || index >= extent) {
    fail("index-out-of-range", "{} (operator {}) has index {} for an axis of extent {}",
         name_of(op.kind), op.origin, index, extent);
  }
  return index;
}

CopyList gather_copies(const Shape& data, const Value& index_value, const Operator& op) {
  const std::vector<int64_t> indices = to_integers(index_value);
  const auto [axis, batch_dims] = op.get<GatherOptions>();
  const int64_t batches = elements_before(data, batch_dims);
  const int64_t rows = elements_before(data, axis) / batches;
  const int64_t picks = std::ssize(indices) / batches;
  const int64_t length = elements_from(data, axis + 1);

  CopyList copies;
  for (int64_t batch = 0; batch < batches; ++batch) {
    const std::vector<int64_t> offsets = map_to<int64_t>(
        std::span(indices).subspan(batch * picks, picks), [&, extent = data[axis]](int64_t index) {
          return (batch * rows * extent + checked_index(index, extent, op)) * length;
        });
    for (BlockCopy& copy :
         combine_axes({linear_axis({rows, data[axis] * length, picks * length}),
                       listed_axis(offsets, length), linear_axis({length, 1, 1})})) {
      copy.destination_offset += batch * rows * picks * length;
      copies.push_back(std::move(copy));
    }
  }
  return copies;
}

CopyList gather_nd_copies(const Shape& data, const Value& index_value, const Operator& op) {
  const std::vector<int64_t> indices = to_integers(index_value);
  const std::vector<int64_t> strides = strides_of(data);
  const Shape& shape = index_value.shape;
  const size_t axes = shape.back();
  std::vector<int64_t> offsets(element_count(std::span(shape).first(shape.size() - 1)));
  for (size_t i = 0; i < indices.size(); ++i) {
    offsets[i / axes] += checked_index(indices[i], data[i % axes], op) * strides[i % axes];
  }
  const int64_t length = elements_from(data, shape.back());
  return combine_axes({listed_axis(offsets, length), linear_axis({length, 1, 1})});
}

// Fills are left without a value, and copies may be empty.
CopyList describe(const Graph& graph, const Operator& op, const Value& indices) {
  const Shape& input = graph.input(op).shape;
  const Shape& output = graph.output(op).shape;
  switch (op.kind) {
    case OpKind::kCopy:
      return op.get<CopyList>();
    case OpKind::kConcatenation:
    case OpKind::kPack:
      return part_copies(graph, op, true);
    case OpKind::kSplit:
    case OpKind::kSplitV:
    case OpKind::kUnpack:
      return part_copies(graph, op, false);
    case OpKind::kSlice:
    case OpKind::kStridedSlice:
      return {slice_copy(input, op.get<SliceOptions>())};
    case OpKind::kPad:
    case OpKind::kPadV2:
    case OpKind::kMirrorPad:
      return pad_copies(input, output, op.get<PadOptions>(),
                        op.kind == OpKind::kMirrorPad ? 0 : BlockCopy::kFill);
    case OpKind::kTranspose:
      return {transpose_copy(input, op.get<Axes>().axes)};
    case OpKind::kReverseV2:
      return {reverse_copy(input, op.get<Axes>().axes)};
    case OpKind::kTile:
      return {repeating_copy(input, output)};
    case OpKind::kBroadcastTo:
      return {strided_read(output, broadcast_strides(input, output.size()))};
    case OpKind::kDepthToSpace:
    case OpKind::kSpaceToDepth:
      return {depth_block_copy(input, output)};
    case OpKind::kSpaceToBatchNd:
      return batch_block_copies(input, output, op);
    case OpKind::kBatchToSpaceNd:
      return batch_block_copies(output, input, op);
    case OpKind::kResizeNearestNeighbor:
    case OpKind::kResizeBilinear:
      return resize_copies(input, output, op);
    case OpKind::kGather:
      return gather_copies(input, indices, op);
    case OpKind::kGatherNd:
      return gather_nd_copies(input, indices, op);
    case OpKind::kReshape:
    case OpKind::kSqueeze:
    case OpKind::kExpandDims:
    case OpKind::kDensify:
      return {strided_read(output, strides_of(output))};
    default:
      fail_internal("{} is no move", name_of(op.kind));
  }
}

// Padding is the output's zero point, or PADV2's second input.
void choose_padding(const Graph& graph, const Operator& op, BlockCopy& fill) {
  if (op.kind != OpKind::kPadV2) {
    fill.fill = graph.output(op).zero_point();
  } else if (const Tensor& scalar = graph.input(op, 1); !scalar.constant) {
    fill.input = 1;
  } else if (scalar.type == DataType::kFloat32) {
    std::memcpy(&fill.fill, scalar.constant->data(), sizeof(float));
  } else {
    fill.fill = to_integers(scalar.value())[0];
  }
}

CopyList finished_copies(const Graph& graph, const Operator& op, const Value& indices) {
  if (std::ranges::all_of(op.outputs,
                          [&](TensorId id) { return graph.tensors[id].elements() == 0; }))
    return {};
  CopyList copies = describe(graph, op, indices);
  std::erase_if(copies, [](const BlockCopy& copy) { return element_count(copy) == 0; });
  for (BlockCopy& copy : copies) {
    copy = normalized(std::move(copy));
    if (copy.input == BlockCopy::kFill && op.kind != OpKind::kCopy) choose_padding(graph, op, copy);
  }
  return copies;
}

bool blends_nothing(const Shape& input, const Shape& output) {
  return std::ranges::equal(input, output,
                            [](int32_t in, int32_t out) { return in == out || in == 1; });
}

}  // namespace

bool is_move(const Graph& graph, const Operator& op) {
  if (is_gather(op.kind)) return graph.input(op, 1).is_constant();
  if (op.kind == OpKind::kResizeBilinear) {
    // In float32 even equal neighbours may blend to another value.
    return is_8bit(graph.input(op).type) &&
           blends_nothing(graph.input(op).shape, graph.output(op).shape);
  }
  for (size_t i = 0; i < op.inputs.size(); ++i) {
    if (needs_rescaling(graph, op, i)) return false;
  }
  const OpFamily family = family_of(op.kind);
  return family == OpFamily::kMove || family == OpFamily::kReshape ||
         op.kind == OpKind::kResizeNearestNeighbor;
}

CopyList block_copies(const Graph& graph, const Operator& op) {
  SYSTOLIX_CHECK(is_move(graph, op), "{}", name_of(op.kind));
  return finished_copies(graph, op, is_gather(op.kind) ? graph.input(op, 1).value() : Value{});
}

CopyList padding_copies(const Shape& input, const Shape& output, const Shape& before,
                        int64_t fill) {
  PadOptions pad;
  pad.before = before;
  CopyList copies = pad_copies(input, output, pad, BlockCopy::kFill);
  for (BlockCopy& copy : copies) {
    if (copy.input == BlockCopy::kFill) copy.fill = fill;
  }
  return copies;
}

bool needs_rescaling(const Graph& graph, const Operator& op, size_t position) {
  const Tensor& input = graph.input(op, position);
  const Tensor& output = graph.output(op);
  return op.kind == OpKind::kConcatenation && input.type == DataType::kUint8 &&
         (input.scale() != output.scale() || input.zero_point() != output.zero_point());
}

LookupTable rescaling_table(const Tensor& input, const Tensor& output) {
  const float ratio = input.scale() * (1 / output.scale());
  const float offset = static_cast<float>(-input.zero_point()) * ratio;
  return tabulate(input.type, [&](int32_t x) {
    return round_to_range(static_cast<float>(x) * ratio + offset, output.zero_point(),
                          range_of(output.type));
  });
}

std::vector<Value> evaluate_move(const Graph& graph, const Operator& op,
                                 std::span<const Value> inputs) {
  std::vector<Bytes> sources;
  for (size_t i = 0; i < inputs.size(); ++i) {
    sources.push_back(
        needs_rescaling(graph, op, i)
            ? look_up(rescaling_table(graph.input(op, i), graph.output(op)), inputs[i].bytes)
            : inputs[i].bytes);
  }
  std::vector<std::vector<uint8_t>> buffers;
  for (const TensorId id : op.outputs) buffers.emplace_back(graph.tensors[id].byte_size());

  for (const BlockCopy& copy : finished_copies(graph, op, inputs.back())) {
    run_copy(copy, graph.output(op).type,
             copy.input == BlockCopy::kFill ? nullptr : sources[copy.input].data(),
             buffers[copy.output].data());
  }
  std::vector<Value> results;
  for (size_t i = 0; i < buffers.size(); ++i)
    results.push_back(make_value(graph.output(op, i), std::move(buffers[i])));
  return results;
}

}  // namespace systolix
