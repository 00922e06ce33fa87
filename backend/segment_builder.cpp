#include "backend/segment_builder.h"

#include "core/support/error.h"

namespace systolix {

// The hardware's token counters hold this many.
constexpr int64_t kMostInstructions = (int64_t{1} << 24) - 1;

void SegmentBuilder::compute(const Nest& nest, const Layer& layer) {
  emit_instructions(nest, hardware_,
                    [&](const isa::Compute& instruction, const WeightRecipe& recipe) {
                      add(instruction, layer, recipe);
                    });
}

void SegmentBuilder::add(const isa::Compute& instruction, const Layer& layer,
                         const WeightRecipe& recipe) {
  const isa::WeightFetch fetch = weights_.pack(instruction, layer, recipe);
  if (!fetches_.empty() && fetches_.back().offset + fetches_.back().length == fetch.offset) {
    fetches_.back().length += fetch.length;
  } else if (fetch.length > 0) {
    fetches_.push_back(fetch);
  }
  synchronizer_.add(instruction);
  compute_layers_.resize(synchronizer_.compute_count(), reports_.line_of(layer));
  if (synchronizer_.size() > kMostInstructions) {
    fail("program-too-large",
         "the model needs more than {} instructions on this target; give it more on_chip_kib",
         kMostInstructions);
  }
}

// Leaves a probe, by which a run can pick up this part of the model's tensor.
void SegmentBuilder::end_chunk(const Layer& layer, const Placed& outputs) {
  if (!layer.piece) return;
  const auto& [index, view] = *layer.piece;
  Probe& probe = probes_.emplace_back(
      Probe{.model_index = index,
            .type = graph_.tensors[index].type,
            .shape = graph_.tensors[index].shape,
            .instruction = static_cast<int32_t>(synchronizer_.compute_count() - 1),
            .address = static_cast<int32_t>(outputs.address),
            .offset = static_cast<int32_t>(view.offset_of(outputs.box)),
            .loops = {}});
  for (const int axis : kAxes) {
    if (outputs.box[axis].count == 1) continue;
    probe.loops.push_back({static_cast<int32_t>(outputs.box[axis].count),
                           static_cast<int32_t>(view.stride[axis]),
                           static_cast<int32_t>(outputs.stride[axis])});
  }
}

Segment SegmentBuilder::finish(std::vector<uint8_t>& constants) {
  Streams streams = synchronizer_.finish();
  streams.weights = std::move(fetches_);
  Segment segment = append_streams(constants, streams, hardware_);
  segment.compute_layers = std::move(compute_layers_);
  segment.probes = std::move(probes_);
  return segment;
}

}  // namespace systolix
