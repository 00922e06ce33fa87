#include "sim/isa/output_stage.h"

namespace systolix::isa_model {
namespace {

int64_t scale(int32_t sum, int32_t multiplier, int shift, isa::Rounding rounding) {
  const int64_t sign = sum >> 31;  // -1 or 0; a branch on it would be mispredicted half the time
  const int64_t nudge = rounding == isa::Rounding::kOnce
                            ? (shift > 0 ? sign : 0)
                            : (shift > 31 ? (sign | 1) * (int64_t{1} << 30) : 0);
  const auto half = static_cast<int64_t>((uint64_t{1} << shift) >> 1);
  return (int64_t{sum} * multiplier + nudge + half) >> shift;
}

}  // namespace

Lanes<int32_t> take_words(WeightStream& weights, int columns) {
  Lanes<int32_t> words{};
  for (int shift = 0; shift < 32; shift += 8) {
    const uint8_t* row = weights.take_row();
    for (int lane = 0; lane < columns; ++lane) words[lane] |= row[lane] << shift;
  }
  return words;
}

void OutputStage::use_unit_scale() {
  multipliers_.fill(1);
  shifts_.fill(0);
}

void OutputStage::take_scales(WeightStream& weights, int columns) {
  multipliers_ = take_words(weights, columns);
  const uint8_t* shifts = weights.take_row();
  for (int lane = 0; lane < columns; ++lane) {
    shifts_[lane] = shifts[lane];
    if (multipliers_[lane] < 0 || shifts_[lane] > 63) {
      fault("weight-stream", "lane {} has a multiplier of 32 bits or a shift above 63", lane);
    }
  }
}

void OutputStage::take_table(WeightStream& weights) {
  constexpr size_t kEntriesInRow = 256 / isa::kTableRows;
  auto& table = table_.emplace();
  for (size_t entry = 0; entry < table.size(); entry += kEntriesInRow) {
    std::copy_n(weights.take_row(), kEntriesInRow, &table[entry]);
  }
}

void OutputStage::convert(const isa::Compute& op, const int32_t* sums,
                          std::span<uint8_t> bytes) const {
  const uint8_t flip = op.output_unsigned ? 0x80 : 0;
  for (size_t lane = 0; lane < bytes.size(); ++lane) {
    const int64_t value =
        scale(sums[lane], multipliers_[lane], shifts_[lane], op.rounding) + op.output_zero;
    bytes[lane] = std::min<int64_t>(std::max<int64_t>(value, op.output_min), op.output_max) ^ flip;
  }
  if (!op.lookup) return;
  if (!table_) fault("undefined-value", "it looks up a table that no set_table has loaded");
  for (uint8_t& byte : bytes) byte = (*table_)[byte];
}

}  // namespace systolix::isa_model
