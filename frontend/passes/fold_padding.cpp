#include <algorithm>

#include "core/ir/limits.h"
#include "core/ir/quantized.h"
#include "frontend/edit.h"
#include "frontend/passes/image_view.h"
#include "frontend/passes/passes.h"
#include "kernels/elements.h"

namespace systolix {
namespace {

// The stored value that an 8-bit PAD or PADV2 fills with.
std::optional<int64_t> fill_of(const Graph& graph, const Operator& op) {
  if (!is_8bit(graph.output(op).type) || graph.input(op).elements() == 0) return std::nullopt;
  if (op.kind == OpKind::kPad) return graph.output(op).zero_point();
  if (op.kind != OpKind::kPadV2 || !graph.input(op, 1).is_constant()) return std::nullopt;
  return to_integers(graph.input(op, 1).value())[0];
}

// No result of `op` lies below this.
int32_t lowest_result(const Graph& graph, const Operator& op) {
  const Tensor& output = graph.output(op);
  return activation_range(op.activation, output.type, output.scale(), output.zero_point()).min;
}

bool always_meets_input(const WindowAxis& axis, int64_t input_extent, int64_t output_extent) {
  return axis.padding < axis.size &&
         (output_extent - 1) * axis.stride - axis.padding < input_extent;
}

// Whether a MAX_POOL_2D gives the same without the PAD's values. It does if each window holds some
// data, and the fill is no larger than any of the data, or than the pool's own lower clamp.
bool pool_ignores(const Graph& graph, const Producers& producers, const Operator& pool,
                  const Operator& pad, const Shape& image, int64_t fill) {
  const Operator* source = producers[pad.inputs[0]];
  const bool is_lowest = fill <= lowest_result(graph, pool) ||
                         (source != nullptr && fill <= lowest_result(graph, *source));
  const auto& window = pool.get<Window>();
  const Shape& output = graph.output(pool).shape;
  return is_lowest && always_meets_input(window.height, image[1], output[1]) &&
         always_meets_input(window.width, image[2], output[2]);
}

Replacement fold(Graph& graph, const Producers& producers, const Operator& pad, Operator op) {
  const std::optional<int64_t> fill = fill_of(graph, pad);
  const Shape& padded = graph.input(op).shape;
  const std::optional<ImageView> view = find_image_view(graph.output(pad).shape, padded);
  if (!fill || !view) return {};
  Shape image = (*view)(graph.input(pad).shape, 1);
  if (image[0] != padded[0] || image[3] != padded[3]) return {};

  const std::vector<int32_t> before = (*view)(pad.get<PadOptions>().before, 0);
  auto& window = std::get<Window>(op.options);
  if (std::max(window.height.padding, window.width.padding) >= kMaxTensorBytes) return {};
  window.height.padding += before[1];
  window.width.padding += before[2];
  const bool exact = op.kind == OpKind::kMaxPool2d
                         ? pool_ignores(graph, producers, op, pad, image, *fill)
                         : fill == graph.input(op).zero_point();
  if (!exact) return {};

  op.inputs[0] = add_tensor_like(graph, op.inputs[0], std::move(image));
  return {make_operator(OpKind::kReshape, {pad.inputs[0]}, {op.inputs[0]}, pad), op};
}

}  // namespace

void fold_padding(Graph& graph) {
  const Producers producers = producers_before_reshapes(graph);
  rewrite_operators(graph, [&](const Operator& op) -> Replacement {
    if (op.kind != OpKind::kConv2d && op.kind != OpKind::kDepthwiseConv2d &&
        op.kind != OpKind::kMaxPool2d)
      return {};
    const Operator* producer = producers[op.inputs[0]];
    return producer == nullptr ? Replacement{} : fold(graph, producers, *producer, op);
  });
}

}  // namespace systolix
