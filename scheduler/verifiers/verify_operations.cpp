#include <algorithm>

#include "core/isa/register_use.h"
#include "core/support/error.h"
#include "scheduler/verifiers/verifiers.h"

namespace systolix {
namespace {

int64_t result_bytes(const Nest& nest) {
  const int64_t tails = nest.tail_on_x ? nest.groups : nest.count_x;
  return nest.count_y *
         (nest.groups * nest.count_x * nest.lanes - tails * (nest.lanes - nest.tail_lanes));
}

bool has_one_pass(const Nest& nest) {
  const Sweep& sweep = nest.sweeps.front();
  return nest.sweeps.size() == 1 && sweep.y.taps * sweep.x.taps == 1;
}

Interval bytes_of(const Placed& part) {
  return reach_of(part.address, counts_of(part.box), part.stride);
}

class Verifier final : public OperationSink {
 public:
  // `made` counts the output bytes of each layer.
  Verifier(const Operations& operations, std::vector<int64_t>& made)
      : schedule_(operations.schedule),
        hardware_(operations.target.hardware),
        scratchpad_{0, hardware_.scratchpad_bytes},
        made_(made) {}

  void begin_chunk(int64_t layer, const Placed& outputs) override {
    is_set_up_ = is_set_up_ && layer == layer_;
    has_sums_ = is_set_up_;
    layer_ = layer;
    chunk_ = bytes_of(outputs);
    chunk_results_ = 0;
    SYSTOLIX_CHECK(scratchpad_.contains(chunk_), "a chunk of layer {} lies outside the scratchpad",
                   layer);
  }

  void end_chunk(const Layer& /*layer*/, const Placed& outputs) override {
    SYSTOLIX_CHECK(chunk_results_ == volume(counts_of(outputs.box)),
                   "a chunk of layer {} has {} outputs, but its nests write {}", layer_,
                   volume(counts_of(outputs.box)), chunk_results_);
    made_[layer_] += chunk_results_;
  }

  void set_sources(std::span<const Placed> sources) override {
    sources_.clear();
    for (const Placed& source : sources) {
      if (volume(counts_of(source.box)) > 0) sources_.push_back(bytes_of(source));
    }
  }

  void transfer(const isa::Transfer& transfer) override {
    const Interval region{0, schedule_.region_bytes[static_cast<size_t>(transfer.region)]};
    SYSTOLIX_CHECK(scratchpad_.contains(scratchpad_footprint(transfer)) &&
                       region.contains(external_footprint(transfer)),
                   "a {} of layer {} lies outside the scratchpad or its region",
                   name_of(transfer.op), layer_);
  }

  void set_table(const Layer& layer) override { table_ = layer.stage.table; }

  void compute(const Nest& nest, const Layer& layer) override {
    verify_nest(nest, sources_, chunk_);
    const bool keeps = nest.init == isa::Init::kKeep;
    SYSTOLIX_CHECK(has_sums_ || !keeps, "a nest of layer {} goes on with sums that none began",
                   layer_);
    // Only a nest with one pass is sure to finish without touching the accumulators.
    has_sums_ = keeps || !nest.finishes || (has_sums_ && has_one_pass(nest));
    is_set_up_ = nest.is_setup || (is_set_up_ && nest.finishes && has_sums_);
    if (!nest.finishes || nest.has_total()) return;
    SYSTOLIX_CHECK(nest.finish.lookup == layer.stage.table.has_value() &&
                       (!nest.finish.lookup || table_ == layer.stage.table),
                   "a nest of layer {} does not use its layer's table", layer_);
    chunk_results_ += result_bytes(nest);
  }

  void move_rows(const Nest& nest, const Layer& /*writer*/) override {
    verify_nest(nest, {&scratchpad_, 1}, scratchpad_);
  }

 private:
  void verify_nest(const Nest& nest, std::span<const Interval> sources,
                   Interval destination) const {
    verify(nest, hardware_);
    emit_instructions(nest, hardware_, [&](const isa::Compute& instruction, const WeightRecipe&) {
      SYSTOLIX_CHECK(hardware_.wide_lanes || !needs_wide_lanes(instruction),
                     "a nest of layer {} needs wide lanes", layer_);
      const Interval written = write_footprint(instruction);
      SYSTOLIX_CHECK(written.empty() || destination.contains(written),
                     "a nest of layer {} writes outside its chunk", layer_);
      // A step reads a whole vector, so the last one may run past the input's end.
      const Interval read = read_footprint(instruction, hardware_);
      const auto holds_read = [&](Interval source) {
        return Interval{source.begin, source.end + hardware_.width() - 1}.contains(read);
      };
      SYSTOLIX_CHECK(read.empty() || std::ranges::any_of(sources, holds_read),
                     "a nest of layer {} reads outside its inputs", layer_);
    });
  }

  const Schedule& schedule_;
  const Hardware& hardware_;
  Interval scratchpad_;
  std::vector<int64_t>& made_;
  int64_t layer_ = 0;
  Interval chunk_;                 // its outputs, in the scratchpad
  std::vector<Interval> sources_;  // its inputs
  int64_t chunk_results_ = 0;
  bool has_sums_ = false;   // in the accumulators
  bool is_set_up_ = false;  // and they are those of a setup
  std::optional<LookupTable> table_;
};

}  // namespace

void verify(const Nest& nest, const Hardware& hardware) {
  SYSTOLIX_CHECK(!nest.sweeps.empty() && std::min({nest.groups, nest.count_y, nest.count_x}) > 0,
                 "a nest has no work");
  SYSTOLIX_CHECK(
      nest.tail_lanes > 0 && nest.tail_lanes <= nest.lanes && nest.lanes <= hardware.columns,
      "a nest has {} lanes, and {} at its end", nest.lanes, nest.tail_lanes);
  for (const Sweep& sweep : nest.sweeps) {
    SYSTOLIX_CHECK(sweep.y.taps > 0 && sweep.x.taps > 0, "a sweep has no taps");
    const bool filters = sweep.op == isa::ComputeOp::kDepthwise;
    SYSTOLIX_CHECK(sweep.y.lead < (filters ? hardware.lines : 1) &&
                       sweep.x.lead < (filters ? hardware.line_taps : 1),
                   "a sweep spans more than the line buffers do");
  }
  SYSTOLIX_CHECK(!nest.shares_sums() || is_one_block(nest, hardware),
                 "a nest shares more sums with another than the accumulators hold");
}

void verify(const Operations& operations) {
  const auto& layers = operations.schedule.network.layers;
  std::vector<int64_t> made(layers.size());
  for (const SegmentPlan& segment : operations.schedule.segments) {
    Verifier verifier(operations, made);
    operations.emit(segment, verifier);
  }
  for (size_t i = 0; i < layers.size(); ++i) {
    SYSTOLIX_CHECK(made[i] == volume(layers[i]->output.extent),
                   "layer {} has {} outputs, but its chunks make {}", i,
                   volume(layers[i]->output.extent), made[i]);
  }
}

}  // namespace systolix
