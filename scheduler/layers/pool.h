// Pooling and reductions on the vector lanes, one tap of one vector each cycle.
#pragma once

#include "scheduler/layers/windowed.h"

namespace systolix {

class Pool final : public WindowedLayer {
 public:
  enum class Kind : uint8_t {
    kSum,
    kAverage,  // divides by the taps inside the input, with ties away from zero
    kMaximum,
    kMinimum,
  };

  // The input's zero is taken off each tap.
  Pool(Kind kind, const Window& window, const Encoding& input)
      : WindowedLayer(window, input), kind_(kind) {}

  std::string_view mapping() const override { return "vector, window"; }
  bool can_split_taps(const Extent& tile, const Hardware& hardware) const override;
  std::vector<Nest> nests(const Tile& tile, std::span<const Placed> sources,
                          const Placed& destination, const Target& target) const override;

 private:
  // Outputs along one axis that have the same divisor.
  struct Region {
    Span outputs;
    int64_t taps = 0;
  };

  std::vector<Region> regions(int axis, Span outputs) const;

  // With a single column of outputs, the x loop is free for the channels. That makes tiles longer.
  bool has_channels_on_x(const Extent& tile) const { return tile[kX] == 1 && !reads_padding(); }

  Nest nest_for(const Tile& tile, const Box& outputs, const Placed& source,
                const Placed& destination, const Hardware& hardware) const;

  Kind kind_;
};

}  // namespace systolix
