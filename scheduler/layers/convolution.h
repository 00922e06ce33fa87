// Convolutions and matrix products on the array. Columns are output channels, and rows are
// consecutive bytes of an input row, so a kernel's width and its channels fill them together.
#pragma once

#include "scheduler/layers/weights.h"
#include "scheduler/layers/windowed.h"

namespace systolix {

class Convolution final : public WindowedLayer {
 public:
  // The weights are OHWI. Each of `convolution_groups` equal shares of the outputs reads its own
  // share of the input's channels.
  Convolution(const Window& window, const Encoding& input, Weights weights,
              int64_t convolution_groups = 1)
      : WindowedLayer(window, input),
        weights_(std::move(weights)),
        convolution_groups_(convolution_groups) {}

  const Weights& weights() const { return weights_; }
  int64_t convolution_groups() const { return convolution_groups_; }

  bool fits_views() const override;
  std::string_view mapping() const override {
    return convolution_groups_ > 1 ? "array, grouped" : "array";
  }
  Extent taps() const override {
    return {along(kY).size, along(kX).size, inputs_per_convolution_group()};
  }
  Span input_span(size_t operand, int axis, Span outputs, Span tap_span) const override;
  std::vector<Nest> nests(const Chunk& chunk, std::span<const Placed> sources,
                          const Placed& destination, const Target& target) const override;
  void pack_weights(const WeightRecipe& recipe, int64_t group, int64_t tap_y, int64_t tap_x,
                    const Hardware& hardware, uint8_t* rows) const override;
  const void* weights_identity() const override { return weights_.bytes.data(); }

 private:
  // Some output channels of a chunk, and how to read their input.
  struct Part {
    const Chunk& chunk;
    const Placed& source;
    Span channels;
    int64_t fold = 1;
  };

  int64_t inputs_per_convolution_group() const {
    return inputs[0].extent[kC] / convolution_groups_;
  }
  int64_t outputs_per_convolution_group() const { return output.extent[kC] / convolution_groups_; }

  std::vector<Nest> cheapest_nests(Part part, const Placed& destination,
                                   const Target& target) const;
  Sweep run_sweep(const Part& part, Span taps_x, const Hardware& hardware) const;
  std::vector<Sweep> pixel_sweeps(const Part& part, const Hardware& hardware) const;

  Weights weights_;
  int64_t convolution_groups_;
};

}  // namespace systolix
