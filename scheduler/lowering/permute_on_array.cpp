// The lanes copy a vector a cycle only if its bytes lie side by side in the source and in the
// destination. Any other copy moves one byte a cycle. The array can do better: a tile of zeros and
// ones takes any of the bytes in its rows to any of its columns. Three patterns use that.
//
//   interleave   a0 a1 a2 ..   ->  a0 b0 a1 b1 a2 b2 ..   a 2x1 kernel over the rows a and b, whose
//                b0 b1 b2 ..                              tap k goes to output channel k
//
//   pick         a0 b0 a1 b1 a2 b2 ..  ->  a0 a1 a2 ..    a 1x1 kernel over pixels that lie two
//                                                         bytes apart
//
//   transpose    [64,100] -> [100,64] on 16 columns takes two steps. First the array interleaves
//                each band of 4 rows, giving [16,100,4]. Then a plain copy moves those runs of 4
//                bytes to their places.
//
// Each makes a convolution with one output channel for each tap. The folding of pixels in
// layers/convolution.cpp then fills the remaining columns.
//
// Wide lanes transpose squares by themselves, so there the array takes only what it does quicker.
#include <algorithm>
#include <cmath>

#include "kernels/merge_loops.h"
#include "scheduler/heuristics.h"
#include "scheduler/layers/convolution.h"
#include "scheduler/layers/elementwise.h"
#include "scheduler/lowering/passes.h"

namespace systolix {
namespace {

using heuristics::kLeastPermutationGain;
using heuristics::kLeastPermutedBytes;

using Layers = std::vector<std::unique_ptr<Layer>>;

// The views of a copy, which all have the same extent.
struct Copy {
  View from;
  View to;
  std::optional<ModelPiece> piece;

  // The same change to each view.
  template <typename Change>
  Copy with(const Change& change) const {
    Copy result{change(from), change(to), piece};
    if (result.piece) result.piece->view = change(result.piece->view);
    return result;
  }
  Copy in_order(const std::array<int, 3>& order) const {
    return with([&](const View& view) { return reordered(view, order); });
  }
};

// As one long row, if in every view each row continues the one before.
Copy with_rows_merged(const Copy& copy) {
  bool runs_on = true;
  const Copy merged = copy.with([&](View view) {
    runs_on = runs_on && continues_loop(view.stride[kY], view.extent[kX], view.stride[kX]);
    view.extent[kX] *= std::exchange(view.extent[kY], 1);
    return view;
  });
  return runs_on ? merged : copy;
}

// With the destination's innermost axis last, and axes of one element first.
Copy in_destination_order(const Copy& copy) {
  std::array<int, 3> order = kAxes;
  std::ranges::stable_sort(order, std::greater{}, [&](int axis) {
    return copy.to.extent[axis] == 1 ? INT64_MAX : copy.to.stride[axis];
  });
  for (int& axis : order) {
    if (copy.to.extent[axis] == 1) axis = kNoAxis;
  }
  return copy.in_order(order);
}

// A convolution of one input channel whose tap k goes to output channel k.
std::unique_ptr<Layer> selection(const Window& window, const View& input, const View& output) {
  auto layer =
      std::make_unique<Convolution>(window, Encoding{}, Weights::identity(output.extent[kC]));
  layer->inputs = {input};
  layer->output = output;
  return layer;
}

class Permuter {
 public:
  Permuter(Network& network, const Hardware& hardware, const Layer& original)
      : network_(network), hardware_(hardware), original_(original) {}

  // Empty if the copy is best left as it is.
  Layers replacement() && {
    const Copy copy = in_destination_order(
        with_rows_merged({original_.inputs[0], original_.output, original_.piece}));
    const View& from = copy.from;
    const View& to = copy.to;
    const bool runs_forwards = std::ranges::all_of(
        kAxes, [&](int axis) { return from.extent[axis] == 1 || from.stride[axis] > 0; });
    if (volume(to.extent) < kLeastPermutedBytes || !runs_forwards || to.stride[kC] != 1 ||
        from.stride[kC] == 1) {
      return {};
    }
    if (!interleave(copy) && !pick(copy)) transpose(copy);
    if (hardware_.wide_lanes && !layers_.empty() && !beats_transposer()) return {};
    return std::move(layers_);
  }

 private:
  bool beats_transposer() const {
    Target target;
    target.hardware = hardware_;
    target.memory.bytes_per_cycle = hardware_.bus_bytes;
    const auto cycles_of = [&](const Layer& layer) {
      return cost_of(layer.sample_nests(layer.output.extent, layer.taps(), target), target).cycles;
    };
    int64_t cycles = 0;
    for (const std::unique_ptr<Layer>& layer : layers_) cycles += cycles_of(*layer);
    return cycles < cycles_of(original_);
  }

  // A few distant runs interleave, as in NCHW to NHWC or a channel shuffle.
  bool interleave(const Copy& copy) {
    const auto& [from, to, piece] = copy;
    const auto runs = static_cast<int32_t>(to.extent[kC]);
    if (from.stride[kX] != 1 || to.stride[kX] != runs ||
        runs > hardware_.columns / kLeastPermutationGain)
      return false;
    if (to.extent[kY] > 1) return select_along_rows(copy);
    finish(selection({{.size = runs}, {}}, reordered(from, {kC, kX, kNoAxis}), to), copy);
    return true;
  }

  // Every few bytes of a run are kept, as in NHWC to NCHW or a strided slice.
  bool pick(const Copy& copy) {
    const int64_t count = copy.to.extent[kC], spacing = copy.from.stride[kC];
    if (spacing > hardware_.rows / kLeastPermutationGain) return false;
    if (copy.to.extent[kY] > 1) {
      const int64_t tiles =
          ceil_div(count * spacing, hardware_.rows) * ceil_div(count, hardware_.columns);
      const bool skips_little =
          copy.from.stride[kX] <= heuristics::kLongestPixelPitch.of(count * spacing);
      return tiles <= count / kLeastPermutationGain && skips_little && select_along_rows(copy);
    }
    const Copy pixels = copy.in_order({kX, kC, kNoAxis});
    finish(selection({}, pixels.from, pixels.to), pixels);
    return true;
  }

  // Slides a window along rows of single bytes, with a tap for each byte of an output pixel.
  bool select_along_rows(const Copy& copy) {
    const View& from = copy.from;
    const int64_t span = (from.extent[kC] - 1) * from.stride[kC] + 1;
    if (span > heuristics::kLongestPermutationWindow) return false;
    View rows = reordered(from, {kY, kNoAxis, kNoAxis});
    rows.extent[kX] = (from.extent[kX] - 1) * from.stride[kX] + span;
    rows.stride[kX] = 1;
    const WindowAxis taps{.size = static_cast<int32_t>(from.extent[kC]),
                          .stride = static_cast<int32_t>(from.stride[kX]),
                          .dilation = static_cast<int32_t>(from.stride[kC])};
    finish(selection({{}, taps}, rows, copy.to), copy);
    return true;
  }

  // A step of the array moves `columns / band` bytes, and a step of the copy `band`. So the two
  // take least time together if `band` is the square root of the columns.
  void transpose(const Copy& copy) {
    const auto band = static_cast<int32_t>(std::sqrt(hardware_.columns));
    const int64_t rows = copy.to.extent[kC], columns = copy.to.extent[kX];
    if (copy.to.extent[kY] > 1 || copy.from.stride[kX] != 1 || band <= kLeastPermutationGain ||
        std::min(rows, columns) < band || rows * columns < band * kLeastPermutedBytes) {
      return;
    }
    Copy bands = copy.with([&](View view) {
      view.extent = {rows / band, columns, band};
      view.stride[kY] = band * view.stride[kC];
      return view;
    });
    bands.from = dense_view(network_.add_buffer(volume(bands.to.extent)), bands.to.extent);
    add(selection({{.size = band, .stride = band}, {}}, reordered(copy.from, {kC, kX, kNoAxis}),
                  bands.from));
    finish_plainly(bands);
    if (rows % band == 0) return;
    finish_plainly(copy.with([&](View view) {
      view.extent[kC] = rows % band;
      view.offset += (rows - view.extent[kC]) * view.stride[kC];
      return view;
    }));
  }

  void add(std::unique_ptr<Layer> layer) {
    layer->turn = original_.turn;
    layer->report = original_.report;
    layers_.push_back(std::move(layer));
  }

  // Adds a layer that writes the destination of `part`.
  void finish(std::unique_ptr<Layer> layer, const Copy& part) {
    layer->stage.table = original_.stage.table;
    layer->piece = part.piece;
    add(std::move(layer));
  }

  void finish_plainly(const Copy& part) { finish(make_copy(part.from, part.to), part); }

  Network& network_;
  const Hardware& hardware_;
  const Layer& original_;
  Layers layers_;
};

}  // namespace

void permute_on_array(Network& network, const Hardware& hardware) {
  Layers layers;
  for (std::unique_ptr<Layer>& layer : network.layers) {
    Layers replacement;
    if (layer->is_copy() && layer->inputs[0].extent == layer->output.extent) {
      replacement = Permuter(network, hardware, *layer).replacement();
    }
    if (replacement.empty()) layers.push_back(std::move(layer));
    std::ranges::move(replacement, std::back_inserter(layers));
  }
  network.layers = std::move(layers);
}

}  // namespace systolix
