#include "scheduler/planning/staging.h"

#include <algorithm>
#include <cstdlib>

#include "kernels/merge_loops.h"

namespace systolix {

Staging::Staging(const View& view, const Extent& counts, isa::TransferOp direction,
                 const Hardware& hardware)
    : direction_(direction) {
  if (volume(counts) == 0) {
    run_ = 0;
    return;
  }
  const int64_t largest_gap = direction == isa::TransferOp::kLoad ? hardware.bus_bytes : 0;
  std::array<int, 3> axes = kAxes;
  std::ranges::sort(axes, {}, [&](int axis) { return std::abs(view.stride[axis]); });

  // The innermost axes make up the run, for as long as they leave no large gap. The rest loop.
  std::vector<Loop> loops;  // outermost first
  int64_t inner_runs = 1;
  for (const int axis : axes) {
    const int64_t count = counts[axis];
    const int64_t stride = std::abs(view.stride[axis]);
    if (count == 1) continue;
    if (loops.empty() && stride <= run_ + largest_gap) {
      stride_[axis] = stride;
      run_ += (count - 1) * stride;
    } else {
      stride_[axis] = run_ * inner_runs;
      inner_runs *= count;
      loops.insert(loops.begin(), {count, stride});
    }
    if (view.stride[axis] < 0) {
      origin_ += (count - 1) * stride_[axis];
      external_origin_ += (count - 1) * stride;
      stride_[axis] = -stride_[axis];
    }
  }
  merge_loops(loops, [](const Loop& loop) { return std::array{loop.stride}; });
  std::ranges::reverse_copy(loops, loops_.begin());
}

int64_t Staging::cycles(const Target& target) const {
  if (run_ == 0) return 0;
  const int64_t bus = target.hardware.bus_bytes;
  const bool aligned = run_ % bus == 0 && loops_[0].stride % bus == 0;
  const int64_t run_bytes = aligned ? run_ : run_ + bus - 1;
  const int64_t runs = bytes() / run_;
  const int64_t on_bus = runs * run_bytes / bus_rate(target);

  // Short bursts are limited by how many may be under way, and by one grant in two cycles.
  const bool loads = direction_ == isa::TransferOp::kLoad;
  const int64_t bursts = runs * ceil_div(run_bytes, bus * target.hardware.max_burst);
  const int64_t round_trip = target.memory.latency_cycles + isa::kStoreLatency;
  return std::max({on_bus, 2 * bursts,
                   bursts * round_trip / (loads ? isa::kReadsInFlight : isa::kWritesInFlight)});
}

void Staging::emit(isa::Region region, int64_t offset, int64_t address,
                   const std::function<void(const isa::Transfer&)>& sink) const {
  if (run_ == 0) return;
  const auto& [rows, planes, blocks] = loops_;
  const int64_t most_planes = rows.count > isa::Transfer::kMaxRows ? 1 : isa::Transfer::kMaxPlanes;
  for (int64_t block = 0; block < blocks.count; ++block) {
    for (int64_t plane = 0; plane < planes.count; plane += most_planes) {
      for (int64_t row = 0; row < rows.count; row += isa::Transfer::kMaxRows) {
        const isa::Transfer transfer{
            .op = direction_,
            .region = region,
            .offset = offset - external_origin_ + block * blocks.stride + plane * planes.stride +
                      row * rows.stride,
            .row_stride = rows.stride,
            .plane_stride = planes.stride,
            .address = static_cast<int32_t>(address),
            .length = static_cast<int32_t>(run_),
            .rows =
                static_cast<int32_t>(std::min<int64_t>(rows.count - row, isa::Transfer::kMaxRows)),
            .planes = static_cast<int32_t>(std::min(planes.count - plane, most_planes))};
        sink(transfer);
        address += run_ * transfer.rows * transfer.planes;
      }
    }
  }
}

}  // namespace systolix
