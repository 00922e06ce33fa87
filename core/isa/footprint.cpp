#include "core/isa/footprint.h"

#include <algorithm>

#include "core/isa/pass_rows.h"
#include "core/isa/register_use.h"
#include "core/support/arithmetic.h"

namespace systolix {
namespace {

// Grows an interval by a loop whose last iteration lies `distance` bytes from its first.
void sweep(Interval& interval, int64_t distance) {
  (distance < 0 ? interval.begin : interval.end) += distance;
}

void sweep(Interval& interval, int64_t count, int64_t stride) {
  sweep(interval, (count - 1) * stride);
}

// The source offsets of the rows that the window lets through.
Interval rows_in_window(const isa::Compute& compute) {
  Interval all;
  for (int64_t tap = 0; tap < compute.taps_y; ++tap) {
    const int64_t row = tap * compute.tap_rows;
    Interval lines{0, compute.count_y};
    if (compute.y_rows > 0) {
      lines.begin = std::max(lines.begin, ceil_div(compute.first_row - row, compute.y_rows));
      lines.end = std::min(lines.end, ceil_div(compute.end_row - row, compute.y_rows));
    } else if (row < compute.first_row || row >= compute.end_row) {
      continue;
    }
    if (lines.empty()) continue;
    const int64_t first = tap * compute.tap_y_stride + lines.begin * compute.y_stride;
    Interval rows{first, first + 1};
    sweep(rows, lines.size(), compute.y_stride);
    all =
        all.empty() ? rows : Interval{std::min(all.begin, rows.begin), std::max(all.end, rows.end)};
  }
  return all;
}

int64_t carries(int64_t fraction, int64_t step, int64_t count) {
  return (fraction + (count - 1) * step) >> isa::kFractionBits;
}

}  // namespace

Interval read_footprint(const isa::Compute& compute, const Hardware& hardware) {
  if (!computes(compute.op)) return {};

  Interval columns{0, compute.op == isa::ComputeOp::kConvolve ? hardware.rows : hardware.columns};
  sweep(columns, compute.groups, compute.group_stride);
  sweep(columns, compute.taps_x, compute.tap_x_stride);
  sweep(columns, compute.count_x, compute.x_stride);
  sweep(columns, carries(compute.fraction_x, compute.fraction_x_step, compute.count_x) *
                     compute.tap_x_stride);

  Interval rows{0, 1};
  if (compute.window) {
    columns.begin = std::max<int64_t>(columns.begin, compute.first_column);
    columns.end = std::min<int64_t>(columns.end, compute.end_column);
    rows = rows_in_window(compute);
    if (rows.empty() || columns.empty()) return {};
  } else {
    sweep(rows, compute.taps_y, compute.tap_y_stride);
    sweep(rows, compute.count_y, compute.y_stride);
  }
  sweep(rows, carries(compute.fraction_y, compute.fraction_y_step, compute.count_y) *
                  compute.tap_y_stride);
  return {compute.source + rows.begin + columns.begin, compute.source + rows.end - 1 + columns.end};
}

Interval write_footprint(const isa::Compute& compute) {
  const int64_t lines = result_lines(compute);
  const int64_t pixels = result_pixels(compute);
  if (!writes_scratchpad(compute) || lines <= 0 || pixels <= 0) return {};

  // The tail ends the interval, unless a full result lies beyond it.
  const int64_t last_group = int64_t{compute.groups - 1} * compute.lanes;
  const int64_t last_pixel = (pixels - 1) * compute.output_x_stride;
  Interval bytes{compute.destination, compute.destination + last_group};
  if (compute.tail_on_x) {
    int64_t end = last_pixel + (compute.lead_x + compute.skip_x == 0
                                    ? compute.tail_lanes
                                    : std::max(compute.lanes, compute.tail_lanes));
    if (pixels > 1) {
      end =
          std::max(end, std::max<int64_t>(0, last_pixel - compute.output_x_stride) + compute.lanes);
    }
    bytes = {bytes.begin + std::min<int64_t>(0, last_pixel), bytes.end + end};
  } else {
    bytes.end += compute.tail_lanes;
    sweep(bytes, last_pixel);
  }
  sweep(bytes, lines, compute.output_y_stride);
  return bytes;
}

Interval scratchpad_footprint(const isa::Transfer& transfer) {
  if (transfer.op == isa::TransferOp::kWait) return {};
  return {transfer.address,
          transfer.address + int64_t{transfer.length} * transfer.rows * transfer.planes};
}

Interval external_footprint(const isa::Transfer& transfer) {
  if (transfer.op == isa::TransferOp::kWait) return {};
  Interval bytes{transfer.offset, transfer.offset + transfer.length};
  sweep(bytes, transfer.rows, transfer.row_stride);
  sweep(bytes, transfer.planes, transfer.plane_stride);
  return bytes;
}

}  // namespace systolix
