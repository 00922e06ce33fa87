#include <algorithm>

#include "core/ir/limits.h"
#include "frontend/edit.h"
#include "frontend/passes/image_view.h"
#include "frontend/passes/passes.h"

namespace systolix {
namespace {

// A block's parameters for the height and the width, as items 1 and 2 of four.
std::vector<int32_t> on_image(std::vector<int32_t> spatial, int rank, const ImageView& view,
                              int32_t neutral) {
  spatial.insert(spatial.begin(), neutral);
  spatial.resize(rank, neutral);
  return view(std::move(spatial), neutral);
}

// One step in the batched image is `block` steps in the whole one.
bool dilate(WindowAxis& axis, int64_t block, int64_t padding, int64_t crop) {
  const int64_t dilation = axis.dilation * block;
  const int64_t leading = axis.padding * block + padding - crop;
  if (axis.stride != 1 || dilation > kMaxWindow || leading < 0 || leading > kMaxTensorBytes)
    return false;
  axis.dilation = static_cast<int32_t>(dilation);
  axis.padding = static_cast<int32_t>(leading);
  return true;
}

Replacement merge(Graph& graph, const Operator& to_batch, Operator convolution,
                  const Operator& to_space) {
  const auto& split = to_batch.get<BlockOptions>();
  const auto& join = to_space.get<BlockOptions>();
  const std::optional<ImageView> view =
      find_image_view(graph.output(to_batch).shape, graph.input(convolution).shape);
  const int rank = graph.input(to_batch).rank();
  // The padding must be what the convolution takes for zero.
  const bool pads_with_zero =
      graph.output(to_batch).zero_point() == graph.input(convolution).zero_point();
  if (!view || !pads_with_zero || split.block != join.block || std::ssize(split.block) > rank - 2 ||
      graph.input(to_space).rank() != rank ||
      (*view)(graph.input(to_space).shape, 1) != graph.output(convolution).shape) {
    return {};
  }

  const std::vector<int32_t> block = on_image(split.block, rank, *view, 1);
  const std::vector<int32_t> padding = on_image(split.before, rank, *view, 0);
  const std::vector<int32_t> crop = on_image(join.before, rank, *view, 0);
  auto& window = std::get<Window>(convolution.options);
  if (!dilate(window.height, block[1], padding[1], crop[1]) ||
      !dilate(window.width, block[2], padding[2], crop[2]))
    return {};

  convolution.inputs[0] =
      add_tensor_like(graph, convolution.inputs[0], (*view)(graph.input(to_batch).shape, 1));
  convolution.outputs[0] =
      add_tensor_like(graph, convolution.outputs[0], (*view)(graph.output(to_space).shape, 1));
  return {make_operator(OpKind::kReshape, to_batch.inputs, {convolution.inputs[0]}, to_batch),
          convolution,
          make_operator(OpKind::kReshape, convolution.outputs, to_space.outputs, to_space)};
}

}  // namespace

void restore_dilation(Graph& graph) {
  const std::vector<TensorUse> uses = find_uses(graph);
  const Producers producers = producers_before_reshapes(graph);
  rewrite_operators(graph, [&](const Operator& op) -> Replacement {
    if (op.kind != OpKind::kBatchToSpaceNd) return {};
    const Operator* convolution = producers[op.inputs[0]];
    if (convolution == nullptr || !uses[convolution->outputs[0]].has_one_reader() ||
        (convolution->kind != OpKind::kConv2d && convolution->kind != OpKind::kDepthwiseConv2d)) {
      return {};
    }
    const Operator* to_batch = producers[convolution->inputs[0]];
    if (to_batch == nullptr || to_batch->kind != OpKind::kSpaceToBatchNd) return {};
    return merge(graph, *to_batch, *convolution, op);
  });
}

}  // namespace systolix
