// Depthwise convolutions with one output for each input channel.
#pragma once

#include "scheduler/layers/channelwise.h"
#include "scheduler/layers/weights.h"

namespace systolix {

class Depthwise final : public ChannelwiseLayer {
 public:
  // The weights are HWC.
  Depthwise(const Window& window, const Encoding& input, Weights weights)
      : ChannelwiseLayer(window, input, weights.encoding.zero), weights_(std::move(weights)) {}

  const Weights& weights() const { return weights_; }

  bool fits_views() const override {
    return ChannelwiseLayer::fits_views() &&
           std::ssize(weights_.bytes) == volume(taps()) * output.extent[kC];
  }
  std::string_view mapping() const override { return "array, depthwise"; }
  std::vector<Nest> nests(const Chunk& chunk, std::span<const Placed> sources,
                          const Placed& destination, const Target& target) const override {
    return filter_nests(chunk, sources[0], destination, target);
  }
  const void* weights_identity() const override { return weights_.bytes.data(); }

 private:
  uint8_t weight(int64_t tap, int64_t channel) const override {
    return weights_[tap * output.extent[kC] + channel];
  }

  Weights weights_;
};

}  // namespace systolix
