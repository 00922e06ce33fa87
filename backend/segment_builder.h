// Collects one segment's operations into instruction streams, weights and probes.
#pragma once

#include "backend/layer_reports.h"
#include "backend/synchronizer.h"
#include "backend/weight_packer.h"
#include "scheduler/schedule.h"

namespace systolix {

class SegmentBuilder final : public OperationSink {
 public:
  SegmentBuilder(const Graph& graph, const LayerReports& reports, WeightPacker& weights,
                 const Hardware& hardware)
      : graph_(graph),
        reports_(reports),
        weights_(weights),
        hardware_(hardware),
        synchronizer_(hardware) {}

  void begin_chunk(int64_t /*layer*/, const Placed& /*outputs*/) override {}
  void end_chunk(const Layer& layer, const Placed& outputs) override;
  void transfer(const isa::Transfer& transfer) override { synchronizer_.add(transfer); }
  void set_table(const Layer& layer) override { add({.op = isa::ComputeOp::kSetTable}, layer, {}); }
  void compute(const Nest& nest, const Layer& layer) override;
  void move_rows(const Nest& nest, const Layer& writer) override { compute(nest, writer); }

  // Appends the streams to `constants`.
  Segment finish(std::vector<uint8_t>& constants);

 private:
  void add(const isa::Compute& instruction, const Layer& layer, const WeightRecipe& recipe);

  const Graph& graph_;
  const LayerReports& reports_;
  WeightPacker& weights_;
  const Hardware& hardware_;
  Synchronizer synchronizer_;
  std::vector<isa::WeightFetch> fetches_;
  std::vector<int32_t> compute_layers_;
  std::vector<Probe> probes_;
};

}  // namespace systolix
