#include "sim/isa/source.h"

#include "kernels/vectorized.h"

namespace systolix::isa_model {
namespace {

constexpr int kOne = 1 << isa::kFractionBits;

int position_y(const isa::Compute& op, int y) { return op.fraction_y + y * op.fraction_y_step; }
int position_x(const isa::Compute& op, int x) { return op.fraction_x + x * op.fraction_x_step; }

void read_line(const isa::Compute& op, Tile tile, int y, const Scratchpad& scratchpad,
               Operands line) {
  const uint8_t flip = op.source_unsigned ? 0 : 0x80;  // makes a uint8 that is 128 too large
  const int row = y * op.y_rows + tile.tap_y * op.tap_rows;
  const bool row_inside = op.first_row <= row && row < op.end_row;
  const int64_t lines_down = tile.tap_y + (position_y(op, y) >> isa::kFractionBits);
  const int64_t line_address = op.source + int64_t{y} * op.y_stride + lines_down * op.tap_y_stride;

  for (int x = 0; x < line.count; ++x) {
    const int64_t taps_across = tile.tap_x + (position_x(op, x) >> isa::kFractionBits);
    const int64_t column = int64_t{tile.group} * op.group_stride + taps_across * op.tap_x_stride +
                           int64_t{x} * op.x_stride;
    const Scratchpad::Vector stored = scratchpad.read(line_address + column);
    int16_t* values = line.values[x];
    for_each_lane(line.lanes(), [=](int64_t c) { values[c] = (stored.bytes[c] ^ flip) - 128; });
    line.undefined[x] = stored.undefined;
    if (!op.window) continue;

    const int64_t first = op.first_column - column;
    const int64_t end = row_inside ? op.end_column - column : 0;
    if (first <= 0 && end >= line.lanes()) continue;
    const LaneMask inside = lane_range(first, end);
    for (int64_t c = 0; c < line.lanes(); ++c) {
      values[c] = static_cast<int16_t>((inside >> c & 1) != 0 ? values[c] : op.pad);
    }
    line.undefined[x] &= inside;
  }
}

}  // namespace

void read_lines(const isa::Compute& op, Tile tile, int first_y, const Scratchpad& scratchpad,
                Operands steps) {
  vectorized([=, &scratchpad] {
    for (int y = first_y, first = 0; first < steps.count; ++y, first += op.count_x) {
      read_line(op, tile, y, scratchpad, steps.part(first, op.count_x));
    }
  });
}

int32_t interpolation_weight(const isa::Compute& op, Tile tile, int y, int x) {
  const auto weight = [](int position, int tap) {
    return tap == 0 ? kOne - position % kOne : position % kOne;
  };
  return weight(position_y(op, y), tile.tap_y) * weight(position_x(op, x), tile.tap_x);
}

}  // namespace systolix::isa_model
