#include "scheduler/layers/row_block.h"

#include <algorithm>

#include "core/isa/register_use.h"
#include "kernels/merge_loops.h"
#include "scheduler/layers/lane_code.h"

namespace systolix {
namespace {

constexpr int64_t kWordBytes = sizeof(int32_t);

using Loop = OperandsLoop;

int64_t stride_along(const Placed& operand, int axis) {
  return operand.box[axis].count > 1 ? operand.stride[axis] : 0;
}

}  // namespace

isa::RegisterMap RowBlock::map() const {
  return row_axis_ == kC ? isa::RegisterMap::kSpread : isa::RegisterMap::kLanes;
}

int64_t RowBlock::registers() const { return register_offset(map(), count_ - 1, columns_) + 1; }

void RowBlock::shape(Nest& nest, int64_t length) const {
  const Lines& output = lines_.back();
  nest.groups = 1;
  nest.count_y = count_;
  nest.destination = output.address;
  nest.y_stride = output.stride;
  if (row_axis_ == kC) return nest.spread_over_x(length, columns_);
  nest.count_x = length;
  nest.x_stride = output.element_stride;
  nest.lanes = nest.tail_lanes = channels_;
}

Sweep RowBlock::sweep(const Nest& nest, size_t operand, const Encoding& encoding,
                      int64_t first) const {
  const Lines& rows = lines_[operand];
  Sweep sweep;
  sweep.source = rows.address + first * rows.element_stride;
  sweep.y.stride = rows.stride;
  sweep.x.stride = row_axis_ == kC ? nest.lanes : rows.element_stride;
  sweep.is_unsigned = encoding.is_unsigned;
  sweep.zero = encoding.zero;
  return sweep;
}

Nest RowBlock::total(isa::Total kind, Register result, const Encoding& encoding, Span elements,
                     bool continues) const {
  Nest nest;
  shape(nest, elements.count);
  nest.sweeps = {sweep(nest, 0, encoding, elements.begin)};
  nest.registers = {
      .map = map(), .total = kind, .total_register = result, .continues_total = continues};
  return nest;
}

Nest RowBlock::load(Register result, size_t operand) const {
  Nest nest;
  shape(nest, 1);
  nest.sweeps = {sweep(nest, operand, {})};
  nest.sweeps[0].op = isa::ComputeOp::kBroadcast;
  nest.registers = {.map = map(), .total = isa::Total::kSum, .total_register = result};
  return nest;
}

void RowBlock::store(Register source, int64_t bytes, std::vector<Nest>& nests) const {
  for_each_part(bytes, columns_, [&](Span part) {
    Nest& nest = nests.emplace_back();
    shape(nest, part.count);
    nest.destination += part.begin;
    nest.sweeps = {empty_sweep()};
    if (part.begin > 0) return;  // the upper half is zero
    nest.registers = {.map = map(), .addend = isa::Addend::kBytes, .addend_register = source};
  });
}

int64_t lines_in(int64_t registers, int row_axis, const Hardware& hardware) {
  return std::min<int64_t>(registers * (row_axis == kC ? hardware.columns : 1),
                           isa::Compute::kMaxCountY);
}

void for_each_row_block(int row_axis, int64_t most, std::span<const Placed> sources,
                        const Placed& destination, const Hardware& hardware,
                        const std::function<void(const RowBlock&)>& visit) {
  std::vector<Placed> operands(sources.begin(), sources.end());
  operands.push_back(destination);
  std::vector<Loop> loops;
  for (const int axis : {kY, kX}) {
    if (axis == row_axis) continue;
    Loop& loop = loops.emplace_back(Loop{destination.box[axis].count, {}});
    for (const Placed& operand : operands) loop.strides.push_back(stride_along(operand, axis));
  }
  merge_loops(loops, std::mem_fn(&Loop::strides));
  // If two loops remain, the lines take the longer.
  loops.resize(2, Loop{1, std::vector<int64_t>(operands.size())});
  std::ranges::stable_sort(loops, std::greater{}, &Loop::count);
  const Loop& inner = loops[0];
  const Loop& outer = loops[1];

  for (int64_t turn = 0; turn < outer.count; ++turn) {
    for_each_part(inner.count, even_part(inner.count, most), [&](Span part) {
      std::vector<RowBlock::Lines> lines;
      lines.reserve(operands.size());
      for (size_t i = 0; i < operands.size(); ++i) {
        lines.push_back(
            {operands[i].address + turn * outer.strides[i] + part.begin * inner.strides[i],
             inner.strides[i], operands[i].stride[row_axis]});
      }
      visit({row_axis, part.count, destination.box[kC].count, std::move(lines), hardware});
    });
  }
}

Nest fill_accumulators(int64_t address, int64_t entries, int64_t lines) {
  Nest nest;
  nest.count_y = lines;
  nest.count_x = entries;
  nest.finishes = false;
  Sweep& sweep = nest.sweeps.emplace_back();
  sweep.op = isa::ComputeOp::kBroadcast;
  sweep.source = address;
  sweep.x.stride = kWordBytes;
  return nest;
}

}  // namespace systolix
