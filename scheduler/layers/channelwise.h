// Layers whose window looks at each channel by itself, and whose sums the array can do. Each column
// filters one channel. A pass over the input takes as much of the kernel as the line buffers span:
// 3 columns by 5 rows on an array of 16 rows. A larger kernel takes several passes.
#pragma once

#include "scheduler/layers/windowed.h"

namespace systolix {

class ChannelwiseLayer : public WindowedLayer {
 public:
  ChannelwiseLayer(const Window& window, const Encoding& input, int32_t weight_zero)
      : WindowedLayer(window, input), weight_zero_(weight_zero) {}

  bool fits_views() const override {
    return inputs.size() == 1 && inputs[0].extent[kC] == output.extent[kC];
  }
  void pack_weights(const WeightRecipe& recipe, int64_t group, int64_t tap_y, int64_t tap_x,
                    const Hardware& hardware, uint8_t* rows) const override;

 protected:
  // As the weight stream holds it. Taps are counted row by row.
  virtual uint8_t weight(int64_t tap, int64_t channel) const = 0;

  // The cheapest way to compute a chunk on the array.
  std::vector<Nest> filter_nests(const Chunk& chunk, const Placed& source,
                                 const Placed& destination, const Target& target) const;

 private:
  // How one axis is filtered. A pass with several taps slides over evenly spaced inputs, one at a
  // time. With a stride of 2, it must skip every other result. With a dilation of 2, even outputs
  // meet only even inputs and odd outputs odd ones, so each of those two phases gets its own nest.
  struct Filter {
    KernelPasses passes;
    int64_t phases = 1;
    int64_t skip = 0;
  };

  std::vector<Filter> filters(const Chunk& chunk, int axis, const Placed& source,
                              const Hardware& hardware) const;
  std::vector<Nest> filter(const Chunk& chunk, const Placed& source, const Placed& destination,
                           const std::array<Filter, 2>& filters, const Hardware& hardware) const;

  int32_t weight_zero_;
};

}  // namespace systolix
