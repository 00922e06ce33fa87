// Elementwise arithmetic, lookups, copies and fills on the vector lanes: a short program on each
// output's accumulator, one term a cycle.
#pragma once

#include <memory>

#include "scheduler/layer.h"

namespace systolix {

struct Term {
  static constexpr int kNoOperand = -1;

  isa::ComputeOp op = isa::ComputeOp::kAdd;
  int operand = 0;
  Encoding encoding;
  int32_t scalar = 1;    // of kAdd
  int32_t constant = 0;  // what is read with kNoOperand

  // Only a first term may have this: an add whose operand has one channel. Wide lanes then work it
  // out once for each pixel, scale it like this, and start all the pixel's channels from it. A
  // negative multiplier negates the result after its rounding.
  std::optional<Scaling> pixel_scaling{};
};

// Without its addresses.
Sweep sweep_of(const Term& term);

// Whether the terms can make results of this extent from these inputs.
bool terms_fit(const std::vector<Term>& terms, const std::vector<View>& inputs,
               const Extent& extent);

class Elementwise final : public Layer {
 public:
  explicit Elementwise(std::vector<Term> terms) : terms_(std::move(terms)) {}

  const std::vector<Term>& terms() const { return terms_; }

  bool fits_views() const override;
  std::string_view mapping() const override;
  bool is_copy() const override;
  Span input_span(size_t operand, int axis, Span outputs, Span tap_span) const override;
  std::vector<Nest> nests(const Chunk& chunk, std::span<const Placed> sources,
                          const Placed& destination, const Target& target) const override;

 private:
  std::vector<Term> terms_;
};

std::unique_ptr<Layer> make_copy(const View& from, const View& to);

// A copy of consecutive bytes in the scratchpad. The runs may overlap if it moves them down.
Nest copy_nest(int64_t from, int64_t to, int64_t bytes, const Hardware& hardware);

}  // namespace systolix
