#include "scheduler/lowering/gather_rows.h"

#include <algorithm>

#include "scheduler/heuristics.h"
#include "scheduler/layers/convolution.h"

namespace systolix {

std::optional<int64_t> gathered_band(const Window& window, const Extent& input,
                                     const Extent& output, const Hardware& hardware) {
  const auto& [height, width] = window;
  const int64_t row = width.size * input[kC];
  // A band's gathered input stays on chip.
  const int64_t rows_held =
      heuristics::kGatheredBandRoom.of(hardware.scratchpad_bytes) / (output[kX] * row);
  const int64_t band = floor_div(rows_held - height.size, height.stride) + 1;
  if (height.dilation > 1 || width.dilation > 1 ||
      output[kC] <= heuristics::kGatherLeastColumns.of(hardware.columns) ||
      band < std::min<int64_t>(output[kY], height.size)) {
    return std::nullopt;
  }
  const int64_t bands = ceil_div(output[kY], band);
  const int64_t rows_read = (output[kY] - bands) * height.stride + bands * height.size;

  // In steps for each output column.
  const int64_t passes = output[kY] * ceil_div(output[kC], hardware.columns);
  const int64_t direct = passes * height.size * ceil_div(row, hardware.rows);
  const int64_t gathered =
      passes * ceil_div(height.size * row, hardware.rows) +
      rows_read * ceil_div(row, hardware.rows) * ceil_div(row, hardware.columns);
  const int64_t second_layer = bands * heuristics::kGatherDrainsPerBand * drain_cycles(hardware);
  if (heuristics::kGatherMargin.of(gathered) * output[kX] + second_layer >= direct * output[kX]) {
    return std::nullopt;
  }
  return even_part(output[kY], band);
}

// The result is laid out as [output column, input row, kernel row's bytes], so that the rows under
// a kernel follow each other. The bytes are copied unchanged, and the padding is written out.
View gather_rows(Builder& builder, const Window& window, const View& input,
                 const Encoding& encoding, Span output_rows, int64_t output_width) {
  const auto& [height, width] = window;
  const int64_t row = width.size * input.extent[kC];
  const int64_t rows = (output_rows.count - 1) * height.stride + height.size;
  const BufferId gathered = builder.temporary(output_width * rows * row);
  const WindowAxis shifted{
      .padding = static_cast<int32_t>(height.padding - output_rows.begin * height.stride)};
  OutputStage raw;
  raw.finish.is_unsigned = encoding.is_unsigned;
  builder.add(
      std::make_unique<Convolution>(Window{shifted, width}, encoding, Weights::identity(row)),
      {input}, {gathered, 0, {rows, output_width, row}, {row, rows * row, 1}}, raw);
  return {gathered,
          0,
          {output_rows.count, output_width, height.size * row},
          {height.stride * row, rows * row, 1}};
}

}  // namespace systolix
