#include "sim/isa/source.h"

#include <cstring>

namespace systolix::isa_model {
namespace {

constexpr int kOne = 1 << isa::kFractionBits;

int position_y(const isa::Compute& op, int y) { return op.fraction_y + y * op.fraction_y_step; }
int position_x(const isa::Compute& op, int x) { return op.fraction_x + x * op.fraction_x_step; }

// The common case, in which every lane of the blocks lies in the scratchpad.
void read_blocks(const uint8_t* source, int lanes, uint8_t flip, Operand& operand) {
  for (int lane = 0; lane < lanes; lane += kLaneBlock) {
    std::array<uint8_t, kLaneBlock> block;
    std::memcpy(block.data(), source + lane, kLaneBlock);
    for (uint8_t& byte : block) byte ^= flip;
    std::memcpy(&operand.values[lane], block.data(), kLaneBlock);
  }
  operand.undefined = 0;
}

void read_at_edge(std::span<const uint8_t> scratchpad, int64_t address, int lanes, uint8_t flip,
                  Operand& operand) {
  operand.undefined =
      lane_range(0, lanes) & ~lane_range(-address, std::ssize(scratchpad) - address);
  for (int lane = 0; lane < lanes; ++lane) {
    if ((operand.undefined >> lane & 1) != 0) continue;
    operand.values[lane] = static_cast<int8_t>(scratchpad[address + lane] ^ flip);
  }
}

// Pads the lanes before `first` and from `end` on.
void pad_outside(int64_t first, int64_t end, int lanes, int8_t pad, Operand& operand) {
  if (first <= 0 && end >= lanes) return;
  const auto at = [&](int64_t lane) {
    return operand.values.begin() + std::clamp<int64_t>(lane, 0, lanes);
  };
  std::fill(at(0), at(first), pad);
  std::fill(at(end), at(lanes), pad);
  operand.undefined &= lane_range(first, end);
}

}  // namespace

void read_line(const isa::Compute& op, Tile tile, int y, int lanes,
               std::span<const uint8_t> scratchpad, std::span<Operand> line) {
  const uint8_t flip = op.source_unsigned ? 0x80 : 0;
  const int row = y * op.y_rows + tile.tap_y * op.tap_rows;
  const bool row_inside = op.first_row <= row && row < op.end_row;
  const int64_t lines_down = tile.tap_y + position_y(op, y) / kOne;
  const int64_t line_address = op.source + int64_t{y} * op.y_stride + lines_down * op.tap_y_stride;
  const int64_t last_easy_address = std::ssize(scratchpad) - padded_lanes(lanes);

  for (int x = 0; x < op.count_x; ++x) {
    const int64_t taps_across = tile.tap_x + position_x(op, x) / kOne;
    const int64_t column = int64_t{tile.group} * op.group_stride + taps_across * op.tap_x_stride +
                           int64_t{x} * op.x_stride;
    const int64_t address = line_address + column;
    if (address >= 0 && address <= last_easy_address) {
      read_blocks(&scratchpad[address], lanes, flip, line[x]);
    } else {
      read_at_edge(scratchpad, address, lanes, flip, line[x]);
    }
    if (op.window) {
      pad_outside(op.first_column - column, row_inside ? op.end_column - column : 0, lanes,
                  static_cast<int8_t>(op.pad), line[x]);
    }
  }
}

int32_t interpolation_weight(const isa::Compute& op, Tile tile, int y, int x) {
  const auto weight = [](int position, int tap) {
    return tap == 0 ? kOne - position % kOne : position % kOne;
  };
  return weight(position_y(op, y), tile.tap_y) * weight(position_x(op, x), tile.tap_x);
}

}  // namespace systolix::isa_model
