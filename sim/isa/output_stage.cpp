#include "sim/isa/output_stage.h"

#include "kernels/vectorized.h"

namespace systolix::isa_model {
namespace {

constexpr int kMaxShift = 63;

int64_t rounding_offset(bool is_negative, int shift, isa::Rounding rounding) {
  const auto half = static_cast<int64_t>((uint64_t{1} << shift) >> 1);
  if (rounding == isa::Rounding::kOnce) return half - (is_negative && shift > 0 ? 1 : 0);
  return half + (shift > 31 ? (is_negative ? -1 : 1) * (int64_t{1} << 30) : 0);
}

}  // namespace

void OutputStage::set_shift(int64_t lane, int shift, isa::Rounding rounding) {
  scales_.shifts[lane] = shift;
  scales_.if_negative[lane] = rounding_offset(true, shift, rounding);
  scales_.otherwise[lane] = rounding_offset(false, shift, rounding);
}

void OutputStage::use_unit_scale(const isa::Compute& op) {
  scales_ = {};
  scales_.multipliers.fill(1);
  pass_shifts_.fill(op.register_multiplies ? 31 : 0);
}

void OutputStage::take_scales(WeightStream& stream, isa::Rounding rounding) {
  scales_.multipliers = stream.take_words();
  for (int lane = 0; const uint8_t shift : stream.take_rows(1)) {
    if (shift > kMaxShift) fault("weight-stream", "lane {} has a shift above 63", lane);
    pass_shifts_[lane] = shift;
    set_shift(lane++, shift, rounding);
  }
}

LaneMask OutputStage::use_registers(const isa::Compute& op, const LaneRegisters& registers,
                                    int line) {
  const Words shifts =
      op.register_shifts ? registers.read(op, op.shift_register, line) : Words{.undefined = 0};
  LaneMask undefined = shifts.undefined;
  if (op.register_multiplies) {
    const Words multipliers = registers.read(op, op.multiplier_register, line);
    scales_.multipliers = multipliers.values;
    undefined |= multipliers.undefined;
  }
  for (int lane = 0; lane < registers.lanes(); ++lane) {
    const int shift = pass_shifts_[lane] + (shifts.values[lane] & kMaxShift);
    set_shift(lane, std::min(shift, kMaxShift), op.rounding);
  }
  return undefined;
}

void OutputStage::take_table(WeightStream& stream) {
  constexpr size_t kEntriesInRow = 256 / isa::kTableRows;
  auto& table = table_.emplace();
  for (size_t entry = 0; entry < table.size(); entry += kEntriesInRow) {
    std::copy_n(stream.take_rows(1).begin(), kEntriesInRow, &table[entry]);
  }
}

void OutputStage::scale_and_clamp(Sums sums, int64_t zero, int64_t low, int64_t high) const {
  vectorized([=, this] {
    for (int n = 0; n < sums.count; ++n) {
      for_each_lane(sums.lanes(), [&, sum = sums.values[n]](int64_t c) {
        const int64_t if_negative = scales_.if_negative[c];
        const int64_t otherwise = scales_.otherwise[c];
        const int64_t offset = sum[c] < 0 ? if_negative : otherwise;
        const int64_t value =
            ((int64_t{sum[c]} * scales_.multipliers[c] + offset) >> scales_.shifts[c]) + zero;
        sum[c] = static_cast<int32_t>(std::min(std::max(value, low), high));
      });
    }
  });
}

void OutputStage::scale_for_total(const isa::Compute& op, Sums sums) const {
  if (op.total != isa::Total::kSumOfBytes) return scale_and_clamp(sums, 0, INT32_MIN, INT32_MAX);
  scale_and_clamp(sums, op.output_zero, op.output_min, op.output_max);
}

Rows<const uint8_t> OutputStage::convert(const isa::Compute& op, Sums sums) {
  const int64_t count = sums.count * sums.lanes();
  bytes_.resize(std::max<size_t>(bytes_.size(), count));
  scale_and_clamp(sums, op.output_zero, op.output_min, op.output_max);
  const uint8_t flip = op.output_unsigned ? 0x80 : 0;
  vectorized([=, bytes = bytes_.data()] {
    for (int64_t i = 0; i < count; ++i) bytes[i] = sums.values.first[i] ^ flip;
  });
  if (op.lookup) {
    if (!table_) fault("undefined-value", "it looks up a table that no set_table has loaded");
    const auto& table = *table_;
    for (uint8_t& byte : std::span(bytes_).first(count)) byte = table[byte];
  }
  return {bytes_.data(), sums.lanes()};
}

}  // namespace systolix::isa_model
