// Depthwise convolutions on the array. Each column filters one channel, and one pass over the input
// covers as many kernel rows and columns as the line buffers allow.
#pragma once

#include "scheduler/layers/weights.h"
#include "scheduler/layers/windowed.h"

namespace systolix {

class Depthwise final : public WindowedLayer {
 public:
  // The weights are HWC.
  Depthwise(const Window& window, const Encoding& input, Weights weights)
      : WindowedLayer(window, input), weights_(std::move(weights)) {}

  std::string_view mapping() const override { return "array, depthwise"; }
  std::vector<Nest> nests(const Tile& tile, std::span<const Placed> sources,
                          const Placed& destination, const Target& target) const override;
  void pack_weights(const WeightRecipe& recipe, int64_t group, int64_t tap_y, int64_t tap_x,
                    const Hardware& hardware, uint8_t* rows) const override;

 private:
  // How one axis is filtered. A pass that spans several taps reads every position that they meet,
  // so a stride skips results, and a dilation splits the outputs into interleaved phases.
  struct Filter {
    int64_t span = 1;
    int64_t phases = 1;
    int64_t skip = 0;
  };

  std::vector<Filter> filters(const Tile& tile, int axis, int64_t longest_span) const;
  std::vector<Nest> filter(const Tile& tile, const Placed& source, const Placed& destination,
                           const std::array<Filter, 2>& filters, const Hardware& hardware) const;

  Weights weights_;
};

}  // namespace systolix
