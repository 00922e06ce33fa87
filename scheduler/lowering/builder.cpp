#include "scheduler/lowering/builder.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "core/support/error.h"
#include "kernels/merge_loops.h"

namespace systolix {
namespace {

using Loop = OperandsLoop;  // with the output last
using ViewSink = std::function<void(std::vector<View>)>;

// Cuts a nest into images of three loops, and gives each image's views to `sink`. `views` come with
// their buffers and offsets. No more loops are merged than must be: an NHWC tensor then keeps its
// rows, so that its layer can run in stripes with its neighbours.
void for_each_image(std::vector<Loop> loops, std::vector<View> views, const ViewSink& sink) {
  merge_loops(loops, std::mem_fn(&Loop::strides), kAxes.size());
  while (loops.size() < kAxes.size()) {
    loops.insert(loops.begin() + (loops.size() == 2 ? kX : kY),
                 Loop{1, std::vector<int64_t>(views.size())});
  }
  if (loops.size() == kAxes.size()) {
    for (size_t i = 0; i < views.size(); ++i) {
      for (const int axis : kAxes) {
        views[i].stride[axis] = loops[axis].strides[i];
        views[i].extent[axis] = views[i].stride[axis] == 0 ? 1 : loops[axis].count;
      }
    }
    return sink(std::move(views));
  }

  // Each iteration of the shortest outer loop becomes layers of its own.
  const auto shortest = std::ranges::min_element(loops.begin(), loops.end() - 1, {}, &Loop::count);
  const Loop unrolled = std::move(*shortest);
  loops.erase(shortest);
  for (int64_t iteration = 0; iteration < unrolled.count; ++iteration) {
    for_each_image(loops, views, sink);
    for (size_t i = 0; i < views.size(); ++i) views[i].offset += unrolled.strides[i];
  }
}

// The same, but no image covers more than `part_bytes` of the output, which is dense.
void for_each_image_by_part(const std::vector<Loop>& loops, const std::vector<View>& views,
                            int64_t part_bytes, const ViewSink& sink) {
  const Loop& outer = loops.front();
  if (outer.count * outer.strides.back() <= part_bytes) return for_each_image(loops, views, sink);
  for_each_part(outer.count, std::max<int64_t>(part_bytes / outer.strides.back(), 1),
                [&](Span part) {
                  std::vector<Loop> inner = loops;
                  inner.front().count = part.count;
                  if (part.count == 1 && inner.size() > 1) inner.erase(inner.begin());
                  std::vector<View> starts = views;
                  for (size_t i = 0; i < starts.size(); ++i)
                    starts[i].offset += part.begin * outer.strides[i];
                  for_each_image_by_part(inner, starts, part_bytes, sink);
                });
}

}  // namespace

Builder::Builder(const Graph& graph, size_t model_tensors, const Hardware& hardware,
                 Network& network)
    : graph_(graph), model_tensors_(model_tensors), hardware_(hardware), network_(network) {
  network.tensor_buffers.resize(graph.tensors.size());
}

void Builder::begin_operator(int index, int turn) {
  model_outputs_.clear();
  model_output_in_.clear();
  for (const TensorId tensor : graph_.operators[index].outputs) {
    if (std::cmp_less(tensor, model_tensors_)) model_outputs_.insert(tensor);
  }
  turn_ = turn;
  network_.reports.push_back({index});
}

BufferId Builder::buffer_of(TensorId tensor) {
  std::optional<BufferId>& own_buffer = network_.tensor_buffers[tensor];
  if (!own_buffer) {
    const Tensor& described = graph_.tensors[tensor];
    own_buffer =
        described.constant ? constant(*described.constant) : temporary(described.byte_size());
  }
  if (model_outputs_.contains(tensor)) model_output_in_[*own_buffer] = tensor;
  return *own_buffer;
}

BufferId Builder::constant(Bytes bytes) {
  const BufferId id = temporary(static_cast<int64_t>(bytes.size()));
  buffer(id).region = isa::Region::kConstants;
  buffer(id).constant = std::move(bytes);
  return id;
}

void Builder::add(std::unique_ptr<Layer> layer, std::vector<View> inputs, const View& output,
                  OutputStage stage) {
  if (volume(output.extent) == 0) return;
  layer->inputs = std::move(inputs);
  layer->output = output;
  layer->stage = std::move(stage);
  layer->turn = turn_;
  layer->report = static_cast<int>(network_.reports.size() - 1);
  if (const auto found = model_output_in_.find(output.buffer); found != model_output_in_.end()) {
    layer->piece = ModelPiece{found->second, output};
  }
  network_.layers.push_back(std::move(layer));
}

void Builder::add_elementwise(const std::vector<Term>& terms, const std::vector<int64_t>& counts,
                              std::vector<Strided> inputs, Strided output,
                              const OutputStage& stage) {
  if (std::ranges::count(counts, 0) > 0) return;
  const int64_t part_bytes = buffer(output.buffer).part_bytes;
  inputs.push_back(std::move(output));
  std::vector<Loop> loops(counts.size());
  for (size_t i = 0; i < loops.size(); ++i) {
    loops[i].count = counts[i];
    for (const Strided& operand : inputs) loops[i].strides.push_back(operand.strides[i]);
  }
  // The tokens of a [1, tokens, width] tensor are its rows, as they are for a matrix product. But
  // thin ones stay in one row, where a vector can span several.
  if (counts.size() == kAxes.size() && counts[0] == 1 && counts[kC] >= hardware_.columns) {
    loops.erase(loops.begin());
  }
  std::vector<View> starts;
  starts.reserve(inputs.size());
  for (const Strided& operand : inputs) starts.push_back({operand.buffer, operand.offset, {}, {}});
  const ViewSink add_layer = [&](std::vector<View> views) {
    const View result = views.back();
    views.pop_back();
    add(std::make_unique<Elementwise>(terms), std::move(views), result, stage);
  };
  if (part_bytes > 0) return for_each_image_by_part(loops, starts, part_bytes, add_layer);
  for_each_image(std::move(loops), std::move(starts), add_layer);
}

void Builder::add_lookup(BufferId input, BufferId output, const Shape& shape,
                         const LookupTable& table) {
  OutputStage stage;
  stage.table = table;
  add_elementwise({Term{}}, {shape.begin(), shape.end()}, {{input, 0, strides_of(shape)}},
                  {output, 0, strides_of(shape)}, stage);
  buffer(output).part_bytes = buffer(input).part_bytes;
}

void fail_to_lower(const Operator& op) {
  fail_internal("{} (operator {}) has no lowering", name_of(op.kind), op.origin);
}

Encoding encoding_of(const Tensor& tensor, int32_t zero_point) {
  const bool is_unsigned = tensor.type == DataType::kUint8;
  return {is_unsigned, zero_point - (is_unsigned ? 128 : 0)};
}

Finish finish_of(const Tensor& tensor, int32_t zero_point, Range range) {
  const Encoding encoding = encoding_of(tensor, zero_point);
  return {.zero = encoding.zero,
          .min = encoding_of(tensor, range.min).zero,
          .max = encoding_of(tensor, range.max).zero,
          .is_unsigned = encoding.is_unsigned};
}

}  // namespace systolix
