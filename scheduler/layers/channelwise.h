// Windows over each channel by itself, which the array can sum. Each column filters one channel,
// and one pass over the input covers as many kernel rows and columns as the line buffers allow.
#pragma once

#include "scheduler/layers/windowed.h"

namespace systolix {

class ChannelwiseLayer : public WindowedLayer {
 public:
  ChannelwiseLayer(const Window& window, const Encoding& input, int32_t weight_zero)
      : WindowedLayer(window, input), weight_zero_(weight_zero) {}

  void pack_weights(const WeightRecipe& recipe, int64_t group, int64_t tap_y, int64_t tap_x,
                    const Hardware& hardware, uint8_t* rows) const override;

 protected:
  // As the weight stream holds it. Taps are counted row by row.
  virtual uint8_t weight(int64_t tap, int64_t channel) const = 0;

  // The cheapest way to compute a chunk on the array.
  std::vector<Nest> filter_nests(const Chunk& chunk, const Placed& source,
                                 const Placed& destination, const Target& target) const;

 private:
  // How one axis is filtered. A pass that spans several taps reads every position that they meet,
  // so a stride skips results, and a dilation splits the outputs into interleaved phases.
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
