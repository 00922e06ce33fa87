#include "scheduler/layers/windowed.h"

namespace systolix {

Span WindowedLayer::input_span(size_t /*operand*/, int axis, Span outputs, Span tap_span) const {
  if (axis == kC) return outputs;
  const Walk walk = direct_walk(axis, outputs.begin, tap_span);
  return {walk.first, (outputs.count - 1) * walk.step + (walk.taps - 1) * walk.tap_step + 1};
}

WindowedLayer::Walk WindowedLayer::direct_walk(int axis, int64_t first_output,
                                               Span tap_span) const {
  const WindowAxis& window = along(axis);
  return {.first = first_output * window.stride + tap_span.begin * window.dilation - window.padding,
          .step = window.stride,
          .taps = tap_span.count,
          .tap_step = window.dilation};
}

bool WindowedLayer::reads_padding() const {
  for (const int axis : {kY, kX}) {
    const Span span = input_span(0, axis, {0, output.extent[axis]}, {0, along(axis).size});
    if (span != span.clipped(inputs[0].extent[axis])) return true;
  }
  return false;
}

Sweep WindowedLayer::sweep_over(const Placed& source, const Walk& y, const Walk& x,
                                int64_t channel) const {
  const auto axis_of = [&](int axis, const Walk& walk, int64_t window_unit, int64_t last_units) {
    const Span held = source.box[axis];
    SweepAxis result;
    result.stride = walk.step * source.stride[axis];
    result.taps = walk.taps;
    result.tap_stride = walk.tap_step * source.stride[axis];
    result.window_step = walk.step * window_unit;
    result.window_tap_step = walk.tap_step * window_unit;
    if (held.count > 0) {
      result.window = {(held.begin - walk.first) * window_unit,
                       (held.end() - 1 - walk.first) * window_unit + last_units};
    }
    return result;
  };
  Sweep sweep;
  sweep.source = source.at(y.first, x.first, channel);
  sweep.y = axis_of(kY, y, 1, 1);
  sweep.x = axis_of(kX, x, source.stride[kX], source.box[kC].end() - channel);
  sweep.has_window = true;
  sweep.is_unsigned = input_.is_unsigned;
  sweep.pad = input_.zero;
  return sweep;
}

}  // namespace systolix
