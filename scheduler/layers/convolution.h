// Convolutions and matrix products on the array. Columns are output channels, and rows are
// consecutive bytes of an input row, so a kernel's width and its channels fill them together.
#pragma once

#include "scheduler/layers/weights.h"
#include "scheduler/layers/windowed.h"

namespace systolix {

class Convolution final : public WindowedLayer {
 public:
  // The weights are OHWI. Each of `groups` equal shares of the outputs reads its own share of the
  // input's channels.
  Convolution(const Window& window, const Encoding& input, Weights weights, int64_t groups = 1)
      : WindowedLayer(window, input), weights_(std::move(weights)), groups_(groups) {}

  std::string_view mapping() const override { return groups_ > 1 ? "array, grouped" : "array"; }
  Extent taps() const override { return {along(kY).size, along(kX).size, group_inputs()}; }
  Span input_span(size_t operand, int axis, Span outputs, Span tap_span) const override;
  std::vector<Nest> nests(const Tile& tile, std::span<const Placed> sources,
                          const Placed& destination, const Target& target) const override;
  void pack_weights(const WeightRecipe& recipe, int64_t group, int64_t tap_y, int64_t tap_x,
                    const Hardware& hardware, uint8_t* rows) const override;
  const void* weights_identity() const override { return weights_.bytes.data(); }

 private:
  // Some output channels of a tile, and how to read their input.
  struct Part {
    const Tile& tile;
    const Placed& source;
    Span channels;
    int64_t fold = 1;
  };

  int64_t group_inputs() const { return inputs[0].extent[kC] / groups_; }
  int64_t group_outputs() const { return output.extent[kC] / groups_; }

  std::vector<Nest> cheapest_nests(Part part, const Placed& destination,
                                   const Target& target) const;
  Sweep run_sweep(const Part& part, Span taps_x, const Hardware& hardware) const;
  std::vector<Sweep> pixel_sweeps(const Part& part, const Hardware& hardware) const;

  Weights weights_;
  int64_t groups_;
};

}  // namespace systolix
