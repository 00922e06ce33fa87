// SOFTMAX, LOG_SOFTMAX and L2_NORMALIZATION on the wide lanes. Each sweeps over a block of rows up
// to three times, and keeps what it learns of each row in the lane registers:
//
//     maximum   the row's largest element; L2_NORMALIZATION needs none
//     sum       of e^(x - maximum), which a gather looks up; or of the squares
//               then the sum's reciprocal, logarithm or inverse root, for all lanes at once
//     results   each element again, scaled or shifted by that
//
// One layer usually does all three. A row that is too long for the scratchpad takes a layer for
// each, and then passes its maximum and its sum through buffers, as int32s.
#pragma once

#include "scheduler/layer.h"

namespace systolix {

class RowNormalization final : public Layer {
 public:
  enum class Kind : uint8_t { kSoftmax, kLogSoftmax, kL2 };
  enum class Work : uint8_t { kAll, kMaximum, kSum, kResults };

  // The inputs are the rows, and then those of these that the layer needs: the tables of
  // SoftmaxTables as one constant, the rows' maxima, and their sums. See layers/row_block.h for
  // `row_axis`.
  RowNormalization(Kind kind, Work work, int row_axis, const Encoding& input)
      : kind_(kind), work_(work), row_axis_(row_axis), input_(input) {}

  Kind kind() const { return kind_; }
  Work work() const { return work_; }
  int row_axis() const { return row_axis_; }
  const Encoding& input_encoding() const { return input_; }

  // Whether its output is one int32 for each row.
  bool is_statistic() const { return work_ == Work::kMaximum || work_ == Work::kSum; }

  std::string_view mapping() const override {
    return row_axis_ == kC ? "rows" : "rows, transposed";
  }
  bool fits_views() const override;
  Extent taps() const override { return {1, 1, is_statistic() ? inputs[0].extent[kC] : 1}; }
  Span input_span(size_t operand, int axis, Span outputs, Span tap_span) const override;
  bool can_work_in_place() const override { return work_ == Work::kAll; }
  bool can_cut(int axis) const override;
  bool can_split_taps(const Extent& chunk, const Hardware& hardware) const override;
  std::vector<Nest> nests(const Chunk& chunk, std::span<const Placed> sources,
                          const Placed& destination, const Target& target) const override;

 private:
  Kind kind_;
  Work work_;
  int row_axis_;
  Encoding input_;
};

}  // namespace systolix
