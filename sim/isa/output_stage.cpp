#include "sim/isa/output_stage.h"

#include "kernels/vectorized.h"

namespace systolix::isa_model {
namespace {

int64_t rounding_offset(bool is_negative, int shift, isa::Rounding rounding) {
  const auto half = static_cast<int64_t>((uint64_t{1} << shift) >> 1);
  if (rounding == isa::Rounding::kOnce) return half - (is_negative && shift > 0 ? 1 : 0);
  return half + (shift > 31 ? (is_negative ? -1 : 1) * (int64_t{1} << 30) : 0);
}

}  // namespace

void OutputStage::use_unit_scale() {
  scales_ = {};
  scales_.multipliers.fill(1);
}

void OutputStage::take_scales(WeightStream& stream, isa::Rounding rounding) {
  scales_.multipliers = stream.take_words();
  for (int lane = 0; const uint8_t shift : stream.take_rows(1)) {
    if (scales_.multipliers[lane] < 0 || shift > 63) {
      fault("weight-stream", "lane {} has a multiplier of 32 bits or a shift above 63", lane);
    }
    scales_.if_negative[lane] = rounding_offset(true, shift, rounding);
    scales_.otherwise[lane] = rounding_offset(false, shift, rounding);
    scales_.shifts[lane++] = shift;
  }
}

void OutputStage::take_table(WeightStream& stream) {
  constexpr size_t kEntriesInRow = 256 / isa::kTableRows;
  auto& table = table_.emplace();
  for (size_t entry = 0; entry < table.size(); entry += kEntriesInRow) {
    std::copy_n(stream.take_rows(1).begin(), kEntriesInRow, &table[entry]);
  }
}

Rows<const uint8_t> OutputStage::convert(const isa::Compute& op, Sums sums) {
  const int64_t count = sums.count * sums.lanes();
  bytes_.resize(std::max<size_t>(bytes_.size(), count));
  vectorized([=, this, &op, bytes = bytes_.data()] {
    const int64_t zero = op.output_zero;
    const int64_t low = op.output_min;
    const int64_t high = op.output_max;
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
    const uint8_t flip = op.output_unsigned ? 0x80 : 0;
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
