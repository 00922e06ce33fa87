// Operators that need a whole row at a time: the normalizations, ARG_MAX and ARG_MIN.
#include <algorithm>

#include "kernels/normalize.h"
#include "scheduler/heuristics.h"
#include "scheduler/layers/arg_extreme.h"
#include "scheduler/layers/row_normalization.h"
#include "scheduler/lowering/builder.h"
#include "scheduler/placement.h"

namespace systolix {
namespace {

using Kind = RowNormalization::Kind;
using Work = RowNormalization::Work;

// The rows of a tensor as the pixels of an image. One NHWC image keeps its shape, so that its layer
// can run in stripes with its neighbours.
Extent rows_of(const Shape& shape) {
  if (shape.size() == 4 && shape[0] == 1) return image_of(shape);
  const int64_t length = shape.empty() ? 1 : shape.back();
  return {element_count(shape) / length, 1, length};
}

View constant_view(Builder& builder, Bytes bytes) {
  const auto size = static_cast<int64_t>(bytes.size());
  return dense_view(builder.constant(std::move(bytes)), {1, 1, size});
}

Kind kind_of(const Operator& op) {
  switch (op.kind) {
    case OpKind::kSoftmax:
      return Kind::kSoftmax;
    case OpKind::kLogSoftmax:
      return Kind::kLogSoftmax;
    case OpKind::kL2Normalization:
      return Kind::kL2;
    default:
      fail_to_lower(op);
  }
}

class NormalizationLowering {
 public:
  NormalizationLowering(Builder& builder, const Operator& op)
      : builder_(builder),
        kind_(kind_of(op)),
        input_(builder.graph().input(op)),
        source_(builder.buffer_of(op.inputs[0])),
        destination_(builder.buffer_of(op.outputs[0])),
        length_(rows_of(input_.shape)[kC]) {
    // TFLite ignores the stored zero point, and takes the one that the operator's range calls for.
    const Tensor& output = builder.graph().output(op);
    const Range range = range_of(output.type);
    const int32_t zero_point = kind_ == Kind::kL2        ? range.min + 128
                               : kind_ == Kind::kSoftmax ? range.min
                                                         : range.max;
    stage_.finish = finish_of(output, zero_point, range);
    if (kind_ == Kind::kL2) return;

    const SoftmaxTables tables = softmax_tables(builder.graph(), op);
    std::vector<int32_t> entries(tables.powers.begin(), tables.powers.end());
    if (kind_ == Kind::kLogSoftmax) {
      entries.insert(entries.end(), tables.exponents.begin(), tables.exponents.end());
    }
    tables_ = {constant_view(builder, Bytes(std::move(entries)))};
  }

  void run() {
    const int64_t part_bytes = builder_.buffer(source_).part_bytes;
    if (part_bytes == 0 || part_bytes % length_ != 0) return add_rows(0, rows_of(input_.shape));
    builder_.buffer(destination_).part_bytes = part_bytes;
    for_each_part(input_.elements(), part_bytes, [&](Span part) {
      add_rows(part.begin, {part.count / length_, 1, length_});
    });
  }

 private:
  static View view_at(BufferId buffer, int64_t offset, const Extent& extent) {
    return {buffer, offset, extent, dense_strides(extent)};
  }

  void add(Work work, int row_axis, const View& rows, const std::vector<View>& statistics,
           const View& output) {
    std::vector<View> inputs{rows};
    if (work != Work::kMaximum) inputs.insert(inputs.end(), tables_.begin(), tables_.end());
    inputs.insert(inputs.end(), statistics.begin(), statistics.end());
    auto layer = std::make_unique<RowNormalization>(kind_, work, row_axis,
                                                    encoding_of(input_, input_.zero_point()));
    const OutputStage stage = layer->is_statistic() ? OutputStage{} : stage_;
    builder_.add(std::move(layer), std::move(inputs), output, stage);
  }

  void add_rows(int64_t offset, Extent extent) {
    const Hardware& hardware = builder_.hardware();
    const int64_t table_bytes = tables_.empty() ? 0 : volume(tables_.front().extent);
    const int64_t longest =
        heuristics::kLongestWholeRow.of(hardware.scratchpad_bytes - table_bytes);
    if (length_ > longest) {
      return add_long_rows(view_at(source_, offset, extent), view_at(destination_, offset, extent));
    }
    const int64_t side = hardware.transposer_size();
    const int64_t rows = extent[kY] * extent[kX];
    const int64_t blocks = rows / (side * side);
    if (blocks > 0 && length_ <= heuristics::kLongestTransposedRow.of(side) &&
        length_ * side <= longest) {
      add_short_rows(offset, blocks, side);
      offset += blocks * side * side * length_;
      extent = {rows - blocks * side * side, 1, length_};
    }
    add(Work::kAll, kC, view_at(source_, offset, extent), {},
        view_at(destination_, offset, extent));
  }

  // A short row would leave most lanes idle, so each lane gets rows of its own. On 16 lanes, a
  // block is 256 rows. Lane 0 takes the first 16 of them, lane 1 the next 16, and so on: the block
  // is a matrix of [16, 16 * length] bytes, and its transposition has whole squares for any length.
  void add_short_rows(int64_t offset, int64_t blocks, int64_t side) {
    const int64_t share = side * length_;
    const auto transposed = [&](BufferId buffer) {
      return View{buffer, offset, {blocks, share, side}, {share * side, 1, share}};
    };
    const auto as_blocks = [&](BufferId buffer) {
      return dense_view(buffer, {blocks, share, side});
    };
    const auto as_rows = [&](BufferId buffer) {
      return dense_view(buffer, {blocks * side, length_, side});
    };
    const BufferId operands = builder_.temporary(blocks * share * side);
    const BufferId results = builder_.temporary(blocks * share * side);
    const auto add_copy = [&](const View& from, const View& to) {
      builder_.add(std::make_unique<Elementwise>(std::vector{Term{}}), {from}, to, {});
    };
    add_copy(transposed(source_), as_blocks(operands));
    add(Work::kAll, kX, as_rows(operands), {}, as_rows(results));
    add_copy(as_blocks(results), transposed(destination_));
  }

  void add_long_rows(const View& rows, const View& output) {
    const Extent words{rows.extent[kY], rows.extent[kX], sizeof(int32_t)};
    std::vector<View> statistics;
    for (const Work work : {Work::kMaximum, Work::kSum}) {
      if (work == Work::kMaximum && kind_ == Kind::kL2) continue;
      const View statistic = dense_view(builder_.temporary(volume(words)), words);
      add(work, kC, rows, statistics, statistic);
      statistics.push_back(statistic);
    }
    add(Work::kResults, kC, rows, statistics, output);
  }

  Builder& builder_;
  Kind kind_;
  const Tensor& input_;
  BufferId source_, destination_;
  int64_t length_;            // of a row
  std::vector<View> tables_;  // one view, or none
  OutputStage stage_;
};

}  // namespace

void lower_normalization(Builder& builder, const Operator& op) {
  NormalizationLowering(builder, op).run();
}

void lower_arg_extreme(Builder& builder, const Operator& op) {
  if (!finds_index(op.kind)) fail_to_lower(op);
  const Tensor& input = builder.graph().input(op);
  const int32_t axis = op.get<Axis>().axis;
  BufferId source = builder.buffer_of(op.inputs[0]);

  // The axis goes last, unless it is there but for axes of one element.
  Shape shape = input.shape;
  std::vector<int64_t> strides = strides_of(shape);
  std::rotate(shape.begin() + axis, shape.begin() + axis + 1, shape.end());
  std::rotate(strides.begin() + axis, strides.begin() + axis + 1, strides.end());
  if (strides.back() > 1 && shape.back() > 1) {
    source = add_strided_read(builder, source, shape, strides);
  }

  const Extent rows = rows_of(shape);
  const Extent indices{rows[kY], rows[kX], size_of(builder.graph().output(op).type)};
  builder.add(
      std::make_unique<ArgExtreme>(op.kind == OpKind::kArgMin, input.type == DataType::kUint8),
      {dense_view(source, rows),
       constant_view(builder, ArgExtreme::index_table(rows[kC], builder.hardware()))},
      dense_view(builder.buffer_of(op.outputs[0]), indices), {});
}

}  // namespace systolix
