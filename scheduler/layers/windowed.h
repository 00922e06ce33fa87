// What convolutions and pools share: a window that slides over one padded input.
#pragma once

#include "scheduler/layer.h"

namespace systolix {

class WindowedLayer : public Layer {
 public:
  WindowedLayer(const Window& window, const Encoding& input) : window_(window), input_(input) {}

  const Window& window() const { return window_; }
  const Encoding& input_encoding() const { return input_; }

  Extent taps() const override { return {window_.height.size, window_.width.size, 1}; }
  Span input_span(size_t operand, int axis, Span outputs, Span tap_span) const override;

 protected:
  // How a sweep moves along y or x, in input positions.
  struct Walk {
    int64_t first = 0;
    int64_t step = 0;
    int64_t taps = 1;
    int64_t tap_step = 0;
  };

  const WindowAxis& along(int axis) const { return axis == kY ? window_.height : window_.width; }

  // One step for each output and one pass for each tap.
  Walk direct_walk(int axis, int64_t first_output, Span tap_span) const;

  bool reads_padding() const;

  // A sweep from `channel` of the first pixel on, which reads the input's zero outside `source`.
  Sweep sweep_over(const Placed& source, const Walk& y, const Walk& x, int64_t channel) const;

 private:
  Window window_;
  Encoding input_;
};

}  // namespace systolix
