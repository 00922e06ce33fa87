// Pooling and reductions on the vector lanes, one tap of one vector each cycle. Where windows
// overlap, an average may be quicker on the array, with weights of 1.
#pragma once

#include "scheduler/layers/channelwise.h"

namespace systolix {

class Pool final : public ChannelwiseLayer {
 public:
  enum class Kind : uint8_t {
    kSum,
    kAverage,  // divides by the taps inside the input, with ties away from zero
    kMaximum,
    kMinimum,
  };

  // The input's zero is taken off each tap.
  Pool(Kind kind, const Window& window, const Encoding& input)
      : ChannelwiseLayer(window, input, 0), kind_(kind) {}

  Kind kind() const { return kind_; }

  std::string_view mapping() const override { return "pool"; }
  bool can_split_taps(const Extent& chunk, const Hardware& hardware) const override;
  std::vector<Nest> nests(const Chunk& chunk, std::span<const Placed> sources,
                          const Placed& destination, const Target& target) const override;

 private:
  // Neighbouring outputs along one axis that have the same divisor.
  struct Run {
    Span outputs;
    int64_t taps = 0;
  };

  uint8_t weight(int64_t /*tap*/, int64_t /*channel*/) const override { return 1; }

  std::vector<Run> runs(int axis, Span outputs) const;

  // With a single column of outputs, the x loop is free for the channels. That makes passes longer.
  bool has_channels_on_x(const Extent& chunk) const { return chunk[kX] == 1 && !reads_padding(); }

  Nest vector_nest(const Chunk& chunk, const Placed& source, const Placed& destination,
                   const Hardware& hardware) const;

  Kind kind_;
};

}  // namespace systolix
