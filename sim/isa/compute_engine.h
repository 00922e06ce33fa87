#pragma once

#include <span>
#include <vector>

#include "core/isa.h"
#include "core/target.h"
#include "sim/isa/output_stage.h"
#include "sim/isa/source.h"
#include "sim/isa/weight_stream.h"

namespace systolix::isa_model {

// Runs the loop nest of docs/instruction-set.md, a line of pixels at a time.
class ComputeEngine {
 public:
  ComputeEngine(const Hardware& hardware, std::span<uint8_t> scratchpad, WeightStream& weights);

  void execute(const isa::Compute& op);

  int64_t steps() const { return steps_; }

 private:
  // Vectors of sums, `lanes_` apart, and the lanes of each that hold no defined value.
  struct Sums {
    std::vector<int32_t> values;
    std::vector<LaneMask> undefined;
  };
  struct SumLine {
    int32_t* values;
    std::span<LaneMask> undefined;
  };

  void run_tile(const isa::Compute& op, Tile tile);
  void take_weights(const isa::Compute& op);
  std::span<Operand> line_buffer(const isa::Compute& op, int y);
  SumLine slice(Sums& sums, int first, int count) const;
  void initialize(const isa::Compute& op, SumLine sums) const;
  void convolve(std::span<const Operand> line, SumLine sums) const;
  void filter(const isa::Compute& op, int y, SumLine sums);
  void combine(const isa::Compute& op, Tile tile, int y, bool starts, SumLine sums);
  void write(const isa::Compute& op, int group, int result_y, SumLine sums);
  LaneMask lanes_with_weight(int row) const;

  Hardware hardware_;
  int lanes_;
  std::span<uint8_t> scratchpad_;
  WeightStream& stream_;
  OutputStage output_stage_;
  std::vector<int32_t> weights_;  // less their zero point
  Lanes<int32_t> biases_{};
  std::vector<Operand> line_buffers_;
  Sums accumulators_;
  Sums results_;  // of a line on its way to the output stage
  int64_t steps_ = 0;
};

}  // namespace systolix::isa_model
