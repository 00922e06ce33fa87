#include "sim/isa/source.h"

#include "kernels/vectorized.h"

namespace systolix::isa_model {
namespace {

constexpr int kOne = 1 << isa::kFractionBits;

int position_y(const isa::Compute& op, int y) { return op.fraction_y + y * op.fraction_y_step; }
int position_x(const isa::Compute& op, int x) { return op.fraction_x + x * op.fraction_x_step; }

// The bytes from a line's start to a step's.
int64_t column_of(const isa::Compute& op, Pass pass, int x) {
  const int64_t taps_across = pass.tap_x + (position_x(op, x) >> isa::kFractionBits);
  return int64_t{pass.group} * op.group_stride + taps_across * op.tap_x_stride +
         int64_t{x} * op.x_stride;
}

void read_line(const isa::Compute& op, Pass pass, int y, Scratchpad& scratchpad, Operands line) {
  const int64_t lines_down = pass.tap_y + (position_y(op, y) >> isa::kFractionBits);
  const int64_t start = op.source + int64_t{y} * op.y_stride + lines_down * op.tap_y_stride;
  const uint8_t flip = op.source_unsigned ? 0 : 0x80;  // makes a uint8 that is 128 too large
  const auto widen = [&](const uint8_t* bytes, int16_t* values) {
    for_each_lane(line.lanes(), [=](int64_t c) { values[c] = (bytes[c] ^ flip) - 128; });
  };

  // Nearly every line has even steps over written bytes, and then takes half the time.
  const int64_t first = start + column_of(op, pass, 0);
  const int64_t stride = op.x_stride;
  if (op.fraction_x_step == 0 && stride >= 0 &&
      scratchpad.is_written(first, first + (line.count - 1) * stride + line.lanes())) {
    const uint8_t* bytes = &scratchpad.bytes()[first];
    for (int x = 0; x < line.count; ++x) widen(bytes + x * stride, line.values[x]);
    return;
  }
  for (int x = 0; x < line.count; ++x) {
    const Scratchpad::Vector stored = scratchpad.read(start + column_of(op, pass, x));
    widen(stored.bytes, line.values[x]);
    line.undefined[x] = stored.undefined;
  }
}

// In a window, columns never fall from one step to the next.
void pad_line(const isa::Compute& op, Pass pass, int y, Operands line) {
  const int row = y * op.y_rows + pass.tap_y * op.tap_rows;
  const bool row_inside = op.first_row <= row && row < op.end_row;
  const auto pad_step = [&](int x) {
    const int64_t column = column_of(op, pass, x);
    const LaneMask inside =
        lane_range(op.first_column - column, row_inside ? op.end_column - column : 0);
    if ((lane_range(0, line.lanes()) & ~inside) == 0) return false;
    int16_t* values = line.values[x];
    for_each_lane(line.lanes(), [=, pad = op.pad](int64_t c) {
      values[c] = (inside >> c & 1) != 0 ? values[c] : pad;
    });
    line.undefined[x] &= inside;
    return true;
  };
  int left = 0;
  while (left < line.count && pad_step(left)) ++left;
  for (int right = line.count - 1; right > left && pad_step(right);) --right;
}

}  // namespace

void read_lines(const isa::Compute& op, Pass pass, int first_y, Scratchpad& scratchpad,
                Operands steps) {
  std::fill_n(steps.undefined, steps.count, 0);
  vectorized([=, &op, &scratchpad] {
    for (int y = first_y, first = 0; first < steps.count; ++y, first += op.count_x) {
      const Operands line = steps.part(first, op.count_x);
      read_line(op, pass, y, scratchpad, line);
      if (op.window) pad_line(op, pass, y, line);
    }
  });
}

int32_t interpolation_weight(const isa::Compute& op, Pass pass, int y, int x) {
  const auto weight = [](int position, int tap) {
    return tap == 0 ? kOne - position % kOne : position % kOne;
  };
  return weight(position_y(op, y), pass.tap_y) * weight(position_x(op, x), pass.tap_x);
}

}  // namespace systolix::isa_model
