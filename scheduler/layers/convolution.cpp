// How a convolution lies on the array. Take a 3x3 kernel, 3 input channels, 8 output channels and
// an array of 4 rows and 4 columns.
//
// An image row is dense, so the three pixels under one kernel row are a run of 9 bytes. Each step
// reads 4 of them into the array's rows, and each column sums them for one output channel:
//
//   input bytes   r0 g0 b0 r1 | g1 b1 r2 g2 | b2 r3 g3 b3
//   tap_x              0      |      1      |      2        (r3, g3 and b3 meet weights of zero)
//
// So there are 3 (tap_y) x 3 (tap_x) tiles for each of the 2 groups of output channels. A tile
// stays in the array while every output pixel of the chunk passes, one a cycle, and the
// accumulators add up the nine tiles' sums.
//
// Two variations are priced against that, and the cheapest wins:
// - Pixel by pixel. A dilation, or a slice of the channels, leaves gaps in the run. Each kernel
//   column then gets tiles of its own, so that the gaps are not read.
// - Folding. With 2 output channels, half the columns would idle. Columns 2 and 3 then compute the
//   next pixel, from the same weights moved down by one pixel's bytes, and a step makes two pixels.
#include "scheduler/layers/convolution.h"

#include <algorithm>
#include <iterator>
#include <numeric>

#include "core/support/arithmetic.h"
#include "scheduler/heuristics.h"

namespace systolix {

bool Convolution::fits_views() const {
  return inputs.size() == 1 && inputs[0].extent[kC] % convolution_groups_ == 0 &&
         output.extent[kC] % convolution_groups_ == 0 &&
         std::ssize(weights_.bytes) == volume(taps()) * output.extent[kC];
}

Span Convolution::input_span(size_t operand, int axis, Span outputs, Span tap_span) const {
  if (axis != kC) return WindowedLayer::input_span(operand, axis, outputs, tap_span);
  const int64_t first = outputs.begin / outputs_per_convolution_group();
  const int64_t last = (outputs.end() - 1) / outputs_per_convolution_group();
  return {first * inputs_per_convolution_group() + tap_span.begin,
          (last - first) * inputs_per_convolution_group() + tap_span.count};
}

// Reads all the pixels under `taps_x` as one run of bytes. Gaps in the run meet weights of zero.
Sweep Convolution::run_sweep(const Part& part, Span taps_x, const Hardware& hardware) const {
  const Chunk& chunk = part.chunk;
  const Span channels = input_span(0, kC, part.channels, chunk.taps[kC]);
  const int64_t pixels = input_span(0, kX, {0, part.fold}, taps_x).count;
  Walk x = direct_walk(kX, chunk.output[kX].begin, taps_x);
  x.step *= part.fold;

  Sweep sweep = sweep_over(part.source, direct_walk(kY, chunk.output[kY].begin, chunk.taps[kY]), x,
                           channels.begin);
  sweep.op = isa::ComputeOp::kConvolve;
  sweep.zero = weights_.encoding.zero;
  sweep.x.taps = ceil_div((pixels - 1) * part.source.stride[kX] + channels.count, hardware.rows);
  sweep.x.tap_stride = sweep.x.window_tap_step = hardware.rows;
  // The last step of a row may fold in pixels past its end. The window keeps it from reading there.
  sweep.has_window = part.fold > 1 || reads_padding();
  sweep.weights = {.channels = part.channels,
                   .taps = {chunk.taps[kY], taps_x, chunk.taps[kC]},
                   .fold = part.fold,
                   .shared_scaling = {},
                   .first_channel = channels.begin,
                   .pixel_stride = part.source.stride[kX],
                   .tap_stride = hardware.rows};
  return sweep;
}

// Reads each kernel column's pixel by itself, which skips the gaps of a dilation or a slice.
std::vector<Sweep> Convolution::pixel_sweeps(const Part& part, const Hardware& hardware) const {
  const Span taps_x = part.chunk.taps[kX];
  std::vector<Sweep> sweeps{run_sweep(part, {taps_x.begin, 1}, hardware)};
  if (Sweep& sweep = sweeps.front();
      sweep.x.taps == 1 && input_span(0, kX, {0, part.fold}, {0, 1}).count <= along(kX).dilation) {
    // One tile holds a whole kernel column, so the tap loop is free to step from column to column.
    // One sweep then serves for all.
    sweep.x.taps = taps_x.count;
    sweep.weights.taps[kX] = taps_x;
    sweep.weights.tap_stride = along(kX).dilation * part.source.stride[kX];
    sweep.x.tap_stride = sweep.x.window_tap_step = sweep.weights.tap_stride;
    return sweeps;
  }
  for (int64_t tap = taps_x.begin + 1; tap < taps_x.end(); ++tap) {
    sweeps.push_back(run_sweep(part, {tap, 1}, hardware));
  }
  return sweeps;
}

std::vector<Nest> Convolution::cheapest_nests(Part part, const Placed& destination,
                                              const Target& target) const {
  const Hardware& hardware = target.hardware;
  const Chunk& chunk = part.chunk;
  const Nest plain = start_nest({{chunk.output[kY], chunk.output[kX], part.channels}, chunk.taps},
                                destination, hardware);
  Cheapest cheapest(target);
  const bool has_gaps =
      along(kX).dilation > 1 ||
      part.source.stride[kX] > input_span(0, kC, part.channels, chunk.taps[kC]).count;
  const auto consider = [&](const Nest& bare, const std::vector<Nest>& others = {}) {
    const auto with = [&](std::vector<Sweep> sweeps) {
      std::vector<Nest> nests = others;
      nests.emplace_back(bare).sweeps = std::move(sweeps);
      return nests;
    };
    cheapest.consider(with({run_sweep(part, chunk.taps[kX], hardware)}));
    if (has_gaps && chunk.taps[kX].count > 1) cheapest.consider(with(pixel_sweeps(part, hardware)));
  };
  consider(plain);
  const int64_t channels = part.channels.count;
  if (!has_all_taps(chunk) || destination.stride[kX] != channels) return cheapest.take();

  // With few channels, neighbouring pixels share the columns.
  const int64_t most = std::min(hardware.columns / channels, plain.count_x);
  for (part.fold = 2; part.fold <= most; ++part.fold) {
    Nest folded = plain;
    folded.spread_over_x(plain.count_x * channels, part.fold * channels);
    consider(folded);
  }

  // With more channels, a few pixels together can fill whole groups: two pixels of 24 channels
  // are three groups of 16. The pixels left over at the end of a row get a nest of their own.
  part.fold = hardware.columns / std::gcd(channels, hardware.columns);
  if (part.fold > std::max<int64_t>(most, 1) &&
      part.fold <= std::min(heuristics::kMostPixelsAcrossGroups, plain.count_x)) {
    Nest folded = plain;
    folded.spread_over_groups(part.fold * channels, hardware.columns);
    folded.count_x /= part.fold;
    folded.x_stride *= part.fold;
    Chunk rest = chunk;
    const int64_t left_over = plain.count_x % part.fold;
    rest.output[kX] = {chunk.output[kX].end() - left_over, left_over};
    consider(folded, left_over > 0
                         ? cheapest_nests({rest, part.source, part.channels}, destination, target)
                         : std::vector<Nest>());
  }
  return cheapest.take();
}

std::vector<Nest> Convolution::nests(const Chunk& chunk, std::span<const Placed> sources,
                                     const Placed& destination, const Target& target) const {
  std::vector<Nest> nests;
  const Span channels = chunk.output[kC];
  for (int64_t first = channels.begin; first < channels.end();) {
    // A large convolution group runs alone. Small ones share block-diagonal tiles.
    const int64_t rest = outputs_per_convolution_group() - first % outputs_per_convolution_group();
    const int64_t count =
        std::min(std::max<int64_t>(rest, target.hardware.columns), channels.end() - first);
    std::ranges::move(cheapest_nests({chunk, sources[0], {first, count}}, destination, target),
                      std::back_inserter(nests));
    first += count;
  }
  return nests;
}

void Convolution::pack_weights(const WeightRecipe& recipe, int64_t group, int64_t tap_y,
                               int64_t tap_x, const Hardware& hardware, uint8_t* rows) const {
  const WindowAxis& window = along(kX);
  const int64_t depth = inputs_per_convolution_group();
  const int64_t kernel_y = recipe.taps[kY].begin + tap_y;
  const int64_t used_rows = std::min<int64_t>(hardware.rows, recipe.tap_stride);
  const int64_t first_byte = tap_x * recipe.tap_stride;
  const int64_t lanes = recipe.lanes(group, hardware);
  std::fill_n(rows, hardware.rows * hardware.columns, weights_.unused());

  // The rows hold the tail of one pixel, whole pixels, and the head of another.
  for (int64_t pixel = first_byte / recipe.pixel_stride;
       pixel * recipe.pixel_stride < first_byte + used_rows; ++pixel) {
    const int64_t pixel_row = pixel * recipe.pixel_stride - first_byte;
    const int64_t end_row = std::min(used_rows, pixel_row + recipe.pixel_stride);
    // A run of lanes reads the same inputs. It ends with a folded pixel or a convolution group.
    for (int64_t lane = 0, run = 0; lane < lanes; lane += run) {
      const int64_t channel = recipe.channel(group, lane, hardware);
      const int64_t convolution_group = channel / outputs_per_convolution_group();
      const int64_t end_channel = std::min(
          recipe.channels.end(), (convolution_group + 1) * outputs_per_convolution_group());
      run = std::min(lanes - lane, end_channel - channel);

      int64_t column = pixel - recipe.folded_pixel(group, lane, hardware) * window.stride;
      if (window.dilation > 1)
        column = column % window.dilation == 0 ? column / window.dilation : -1;
      if (column < 0 || column >= recipe.taps[kX].count) continue;

      const int64_t depth_row =
          pixel_row + convolution_group * depth - recipe.first_channel;  // of weight 0
      const int64_t kernel =
          ((channel * along(kY).size + kernel_y) * window.size + recipe.taps[kX].begin + column) *
          depth;
      const int64_t first = std::max<int64_t>(0, depth_row + recipe.taps[kC].begin);
      const int64_t end = std::min(end_row, depth_row + recipe.taps[kC].end());
      if (first >= end) continue;
      weights_.copy_to_columns({kernel + first - depth_row, end - first}, run, volume(taps()),
                               rows + first * hardware.columns + lane, hardware.columns);
    }
  }
}

}  // namespace systolix
