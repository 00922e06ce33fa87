#pragma once

#include <vector>

#include "core/isa/isa.h"
#include "core/isa/target.h"
#include "sim/isa/array.h"
#include "sim/isa/lane_registers.h"
#include "sim/isa/output_stage.h"
#include "sim/isa/source.h"
#include "sim/isa/weight_stream.h"

namespace systolix::isa_model {

// Runs the loop nest of docs/instruction-set.md, a few lines of pixels at a time.
class ComputeEngine {
 public:
  ComputeEngine(const Hardware& hardware, Scratchpad& scratchpad);

  // Nothing that an earlier run left behind is defined.
  void start_run();
  void execute(const isa::Compute& op, WeightStream& stream);

  int64_t steps() const { return steps_; }  // of this run

 private:
  void take_rows(const isa::Compute& op, Pass pass, WeightStream& stream);
  void run_pass(const isa::Compute& op, Pass pass);
  void run_depthwise_pass(const isa::Compute& op, Pass pass);
  Sums begin_sums(const isa::Compute& op, Pass pass, int first_line, int lines);
  void begin_from_registers(const isa::Compute& op, int first_line, Operands steps, Sums sums);
  void finish_with_registers(const isa::Compute& op, int group, int first_line, Sums sums);
  void write(const isa::Compute& op, int group, int first_line, Sums sums);

  Hardware hardware_;
  int lanes_;
  Scratchpad& scratchpad_;
  Array array_;
  OutputStage output_stage_;
  LaneRegisters registers_;
  Lanes<int32_t> biases_{};
  VectorMemory<int16_t> operands_;
  VectorMemory<int32_t> accumulators_;
  VectorMemory<int32_t> results_;  // on their way to the output stage
  int64_t steps_ = 0;
};

}  // namespace systolix::isa_model
