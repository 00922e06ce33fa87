// Bilinear resizing on the vector lanes: four taps, whose weights the hardware steps along.
#pragma once

#include <array>

#include "kernels/resize.h"
#include "scheduler/layer.h"

namespace systolix {

class Resize final : public Layer {
 public:
  Resize(std::vector<BilinearTap> rows, std::vector<BilinearTap> columns)
      : taps_{std::move(rows), std::move(columns)} {}

  const std::vector<BilinearTap>& taps_along(int axis) const { return taps_[axis]; }

  bool fits_views() const override;
  std::string_view mapping() const override { return "vector, bilinear"; }
  Span input_span(size_t operand, int axis, Span outputs, Span tap_span) const override;
  std::vector<Nest> nests(const Chunk& chunk, std::span<const Placed> sources,
                          const Placed& destination, const Target& target) const override;

 private:
  // Outputs whose coordinates advance by one step. The borders, which clamp, are runs of their own.
  struct Run {
    Span outputs;
    int64_t first = 0;  // input position
    SweepAxis axis;
  };

  bool has_neighbour(int axis, int64_t position) const {
    return taps_[axis][position].low + 1 < inputs[0].extent[axis];
  }
  std::vector<Run> runs(int axis, Span outputs, int64_t stride) const;

  std::array<std::vector<BilinearTap>, 2> taps_;
};

}  // namespace systolix
