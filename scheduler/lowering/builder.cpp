#include "scheduler/lowering/builder.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "core/support/error.h"

namespace systolix {
namespace {

using Strided = Builder::Strided;

// A loop nest and all its operands, the output last.
struct LoopNest {
  std::vector<int64_t> counts;
  std::vector<Strided> operands;

  void erase(size_t loop) {
    counts.erase(counts.begin() + static_cast<ptrdiff_t>(loop));
    for (Strided& operand : operands) {
      operand.strides.erase(operand.strides.begin() + static_cast<ptrdiff_t>(loop));
    }
  }

  void insert_idle(size_t loop) {
    counts.insert(counts.begin() + static_cast<ptrdiff_t>(loop), 1);
    for (Strided& operand : operands) {
      operand.strides.insert(operand.strides.begin() + static_cast<ptrdiff_t>(loop), 0);
    }
  }

  // Removes the outermost loop that is idle or continues the next one.
  bool merge_one() {
    for (size_t loop = 0; loop < counts.size(); ++loop) {
      const size_t inner = loop + 1;
      const bool continues =
          inner < counts.size() && std::ranges::all_of(operands, [&](const Strided& operand) {
            return operand.strides[loop] == operand.strides[inner] * counts[inner];
          });
      if (continues) counts[inner] *= counts[loop];
      if (continues || counts[loop] == 1) {
        erase(loop);
        return true;
      }
    }
    return false;
  }

  View view(const Strided& operand) const {
    View result{operand.buffer, operand.offset, {}, {}};
    for (const int axis : kAxes) {
      result.stride[axis] = operand.strides[axis];
      result.extent[axis] = result.stride[axis] == 0 ? 1 : counts[axis];
    }
    return result;
  }
};

// Calls `visit` with nests of three loops. An NHWC tensor keeps its rows, so that the layer can be
// striped together with its neighbours.
void for_each_image(LoopNest nest, const std::function<void(const LoopNest&)>& visit) {
  while (nest.counts.size() > 3 && nest.merge_one()) {
  }
  while (nest.counts.size() < 3) nest.insert_idle(nest.counts.size() == 2 ? 1 : 0);
  if (nest.counts.size() == 3) return visit(nest);

  // The shortest loop, bar the innermost, becomes separate layers.
  const auto loop = static_cast<size_t>(
      std::min_element(nest.counts.begin(), nest.counts.end() - 1) - nest.counts.begin());
  for (int64_t pass = 0; pass < nest.counts[loop]; ++pass) {
    LoopNest part = nest;
    for (Strided& operand : part.operands) operand.offset += pass * operand.strides[loop];
    part.erase(loop);
    for_each_image(std::move(part), visit);
  }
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

void Builder::add_elementwise(const std::vector<Term>& terms, std::vector<int64_t> counts,
                              std::vector<Strided> inputs, Strided output,
                              const OutputStage& stage) {
  if (std::ranges::count(counts, 0) > 0) return;
  inputs.push_back(std::move(output));
  for_each_image({std::move(counts), std::move(inputs)}, [&](const LoopNest& nest) {
    std::vector<View> views;
    views.reserve(nest.operands.size());
    for (const Strided& operand : nest.operands) views.push_back(nest.view(operand));
    const View result = views.back();
    views.pop_back();
    add(std::make_unique<Elementwise>(terms), std::move(views), result, stage);
  });
}

void Builder::add_lookup(BufferId input, BufferId output, const Shape& shape,
                         const LookupTable& table) {
  OutputStage stage;
  stage.table = table;
  add_elementwise({Term{}}, {shape.begin(), shape.end()}, {{input, 0, strides_of(shape)}},
                  {output, 0, strides_of(shape)}, stage);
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
