#include "frontend/passes/image_view.h"

namespace systolix {

std::vector<int32_t> ImageView::operator()(std::vector<int32_t> per_axis,
                                           int32_t for_added_axis) const {
  if (added_axis) per_axis.insert(per_axis.begin() + *added_axis, for_added_axis);
  return per_axis;
}

std::optional<ImageView> find_image_view(const Shape& tensor, const Shape& image) {
  if (tensor.size() < 3) return std::nullopt;
  for (const ImageView view : {ImageView{}, ImageView{1}, ImageView{2}}) {
    if (view(tensor, 1) == image) return view;
  }
  return std::nullopt;
}

Producers producers_before_reshapes(const Graph& graph) {
  Producers producers(graph.tensors.size());
  for (const Operator& op : graph.operators) {
    const bool reshapes = family_of(op.kind) == OpFamily::kReshape;
    for (const TensorId id : op.outputs) producers[id] = reshapes ? producers[op.inputs[0]] : &op;
  }
  return producers;
}

}  // namespace systolix
