// Elementwise arithmetic that keeps a number for each pixel in the lane registers: an operand with
// one channel, or the sum of the results' channels. A layer norm has both. For its variance,
//
//     mean --> register --+
//     x ------------------+--> distance --> byte --> sum --> register --> variance
//
// takes one step for each vector of x, and the squares never reach the scratchpad.
#pragma once

#include "scheduler/layers/elementwise.h"
#include "scheduler/layers/row_block.h"

namespace systolix {

// For terms whose first has a `pixel_scaling`. `bare` has the output stage, and no sweeps.
std::vector<Nest> nests_by_pixel(const std::vector<Term>& terms, const Nest& bare,
                                 std::span<const Placed> sources, const Placed& destination,
                                 const Hardware& hardware);

// The sum along the channels of what an Elementwise would make. The layer's own output stage takes
// the sum of those bytes, as int8s.
class ChannelSum final : public Layer {
 public:
  // How the terms' result becomes a byte.
  struct Summand {
    int64_t channels = 0;
    Scaling scaling;
    Finish finish;
  };

  ChannelSum(std::vector<Term> terms, const Summand& summand)
      : terms_(std::move(terms)), summand_(summand) {}

  const std::vector<Term>& terms() const { return terms_; }
  const Summand& summand() const { return summand_; }

  std::string_view mapping() const override { return "vector, summed"; }
  bool fits_views() const override;
  Span input_span(size_t operand, int axis, Span outputs, Span tap_span) const override;
  std::vector<Nest> nests(const Chunk& chunk, std::span<const Placed> sources,
                          const Placed& destination, const Target& target) const override;

 private:
  void add_results(const Nest& bare, const RowBlock& block, const Hardware& hardware,
                   std::vector<Nest>& nests) const;

  std::vector<Term> terms_;
  Summand summand_;
};

}  // namespace systolix
