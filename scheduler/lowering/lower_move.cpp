// Operators that only move bytes. elide_copies later removes the copies that a view can replace.
#include "kernels/block_copy.h"
#include "kernels/move.h"
#include "scheduler/lowering/builder.h"

namespace systolix {
namespace {

// Undoes the merging of the destination's rows into one long loop, so that the copy can be striped.
void restore_rows(BlockCopy& copy, const Shape& destination) {
  if (copy.loops.empty() || copy.loops.size() > 2 || destination.size() != 4) return;
  const int64_t rows = int64_t{destination[0]} * destination[1];
  BlockCopy::Loop& loop = copy.loops.front();
  if (rows == 1 || loop.count == rows || loop.count % rows != 0 ||
      loop.count * loop.destination_stride != element_count(destination)) {
    return;
  }
  loop.count /= rows;
  const BlockCopy::Loop outer{rows, loop.count * loop.source_stride,
                              loop.count * loop.destination_stride};
  copy.loops.insert(copy.loops.begin(), outer);
}

}  // namespace

void add_copy(Builder& builder, BlockCopy copy, BufferId source, BufferId destination,
              const Shape& destination_shape) {
  copy = normalized(std::move(copy));
  restore_rows(copy, destination_shape);
  std::vector<int64_t> counts;
  Builder::Strided from{source, copy.source_offset, {}};
  Builder::Strided to{destination, copy.destination_offset, {}};
  for (const BlockCopy::Loop& loop : copy.loops) {
    counts.push_back(loop.count);
    from.strides.push_back(loop.source_stride);
    to.strides.push_back(loop.destination_stride);
  }
  if (copy.input == BlockCopy::kFill) {
    Term fill;
    fill.operand = Term::kNoOperand;
    fill.constant = decode_byte(DataType::kInt8, static_cast<uint8_t>(copy.fill));
    builder.add_elementwise({fill}, counts, {}, to, {});
  } else {
    builder.add_elementwise({Term{}}, counts, {from}, to, {});
  }
}

BufferId add_strided_read(Builder& builder, BufferId source, const Shape& shape,
                          const std::vector<int64_t>& strides, int64_t offset) {
  const BufferId copy = builder.temporary(element_count(shape));
  add_copy(builder, strided_read(shape, strides, offset), source, copy, shape);
  return copy;
}

void lower_move(Builder& builder, const Operator& op) {
  for (const BlockCopy& copy : block_copies(builder.graph(), op)) {
    const BufferId source =
        copy.input == BlockCopy::kFill ? BufferId{} : builder.buffer_of(op.inputs[copy.input]);
    add_copy(builder, copy, source, builder.buffer_of(op.outputs[copy.output]),
             builder.graph().output(op, copy.output).shape);
  }
}

}  // namespace systolix
