#include <algorithm>

#include "scheduler/layers/convolution.h"
#include "scheduler/layers/elementwise.h"
#include "scheduler/lowering/passes.h"

namespace systolix {
namespace {

// Below this, loading the array takes longer than moving the bytes singly.
constexpr int64_t kLeastBytes = 128;

// The most source bytes that one output row may span, since a tile cannot be less than that.
constexpr int64_t kLongestRow = 1024;

// Axis `order[i]` of the view becomes axis i; kNone gives an axis of one element.
constexpr int kNone = -1;
View reordered(const View& view, const std::array<int, 3>& order) {
  View result{view.buffer, view.offset, {1, 1, 1}, {}};
  for (const int axis : kAxes) {
    if (order[axis] == kNone) continue;
    result.extent[axis] = view.extent[order[axis]];
    result.stride[axis] = view.stride[order[axis]];
  }
  return result;
}

// A convolution of one input channel whose tap k goes to output channel k.
struct Selection {
  std::array<int, 3> order;  // the copy's axes that become the output's
  View input;
  Window window;
};

std::optional<Selection> find_selection(const View& from, const View& to,
                                        const Hardware& hardware) {
  std::vector<int> axes;  // innermost of the destination first
  for (const int axis : kAxes) {
    if (to.extent[axis] > 1) axes.push_back(axis);
  }
  std::ranges::sort(axes, {}, [&](int axis) { return to.stride[axis]; });
  const bool runs_forwards =
      std::ranges::all_of(axes, [&](int axis) { return from.stride[axis] > 0; });
  if (volume(to.extent) < kLeastBytes || !runs_forwards) return std::nullopt;
  axes.resize(3, kNone);
  const auto [inner, middle, outer] = std::array{axes[0], axes[1], axes[2]};
  if (to.stride[inner] != 1 || from.stride[inner] == 1) return std::nullopt;

  // A few distant runs interleave, as in NCHW to NHWC or a channel shuffle.
  const int64_t runs = to.extent[inner];
  if (middle != kNone && from.stride[middle] == 1 && to.stride[middle] == runs &&
      runs <= hardware.columns / 2) {
    Selection selection{{outer, middle, inner}, reordered(from, {inner, middle, kNone}), {}};
    if (outer == kNone) {
      selection.window.height.size = static_cast<int32_t>(runs);
      return selection;
    }
    selection.input = reordered(from, {outer, middle, kNone});
    selection.input.extent[kX] += (runs - 1) * from.stride[inner];
    selection.window.width = {.size = static_cast<int32_t>(runs),
                              .dilation = static_cast<int32_t>(from.stride[inner])};
    if (selection.input.extent[kX] <= kLongestRow) return selection;
  }

  // Every few bytes of a run are kept, as in NHWC to NCHW or a strided slice.
  if (outer == kNone && from.stride[inner] <= hardware.rows / 2) {
    return Selection{{middle, inner, kNone}, reordered(from, {middle, inner, kNone}), {}};
  }
  return std::nullopt;
}

// Undoes the split into rows, where both sides run on from one row to the next.
void merge_rows(Layer& copy) {
  std::vector<View*> views{&copy.inputs[0], &copy.output};
  if (copy.piece) views.push_back(&copy.piece->view);
  if (copy.inputs[0].extent != copy.output.extent ||
      !std::ranges::all_of(views, [](const View* view) {
        return view->stride[kY] == view->stride[kX] * view->extent[kX];
      })) {
    return;
  }
  for (View* view : views) view->extent[kX] *= std::exchange(view->extent[kY], 1);
}

}  // namespace

void permute_on_array(Network& network, const Hardware& hardware) {
  for (std::unique_ptr<Layer>& layer : network.layers) {
    const auto* copy = dynamic_cast<const Elementwise*>(layer.get());
    if (copy == nullptr || !copy->is_copy() || copy->inputs[0].extent != copy->output.extent)
      continue;

    Elementwise merged;
    merged.inputs = copy->inputs;
    merged.output = copy->output;
    merged.piece = copy->piece;
    merge_rows(merged);
    const std::optional<Selection> selection =
        find_selection(merged.inputs[0], merged.output, hardware);
    if (!selection) continue;

    const View output = reordered(merged.output, selection->order);
    auto convolution = std::make_unique<Convolution>(selection->window, Encoding{},
                                                     Weights::identity(output.extent[kC]));
    convolution->inputs = {selection->input};
    convolution->output = output;
    convolution->stage.table = copy->stage.table;
    convolution->phase = copy->phase;
    convolution->report = copy->report;
    if (merged.piece)
      convolution->piece = {merged.piece->tensor, reordered(merged.piece->view, selection->order)};
    layer = std::move(convolution);
  }
}

}  // namespace systolix
