// ARG_MAX and ARG_MIN along the channels, on the wide lanes. Each element becomes the key
//
//     +-element * 2^20 - index
//
// so the greatest key of a row belongs to its extreme element, and to the first of equal ones. The
// negated indices wait in the accumulators, where every block of rows finds them again.
#pragma once

#include "scheduler/layer.h"

namespace systolix {

class ArgExtreme final : public Layer {
 public:
  static constexpr int kIndexBits = 20;

  // The second input is this constant. The output's channels are the bytes of an int32 or int64.
  static Bytes index_table(int64_t row_length, const Hardware& hardware);

  ArgExtreme(bool finds_least, bool is_unsigned)
      : finds_least_(finds_least), is_unsigned_(is_unsigned) {}

  bool finds_least() const { return finds_least_; }
  bool is_unsigned() const { return is_unsigned_; }

  std::string_view mapping() const override { return "rows"; }
  bool fits_views() const override;
  Extent taps() const override { return {1, 1, inputs[0].extent[kC]}; }
  Span input_span(size_t operand, int axis, Span outputs, Span tap_span) const override;
  bool can_cut(int axis) const override { return axis != kC; }
  bool can_split_taps(const Extent& chunk, const Hardware& hardware) const override;
  std::vector<Nest> nests(const Chunk& chunk, std::span<const Placed> sources,
                          const Placed& destination, const Target& target) const override;

 private:
  bool finds_least_;
  bool is_unsigned_;
};

}  // namespace systolix
