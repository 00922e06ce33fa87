#include <algorithm>

#include "core/support/error.h"
#include "scheduler/layers/elementwise.h"
#include "scheduler/planning/staging.h"
#include "scheduler/schedule.h"

namespace systolix {
namespace {

template <typename Visit>
void for_each_box(const Cuts& cuts, const Visit& visit) {
  for (const Span& y : cuts[kY]) {
    for (const Span& x : cuts[kX]) {
      for (const Span& c : cuts[kC]) visit(Box{y, x, c});
    }
  }
}

class Emitter {
 public:
  Emitter(const Schedule& schedule, const SegmentPlan& segment, const Target& target,
          OperationSink& sink)
      : schedule_(schedule), segment_(segment), target_(target), sink_(sink) {}

  void emit(const CascadePlan& cascade) {
    cascade_ = &cascade;
    slot_uses_.clear();
    for (const LayerPlan& plan : cascade.plans) slot_uses_.emplace_back(plan.slots.size());

    if (cascade.plans.size() == 1) {
      for_each_box(cascade.plans[0].outputs, [&](const Box& outputs) { emit_outputs(0, outputs); });
      return;
    }
    for (stripe_ = 0; stripe_ < cascade.plans[0].outputs[kY].size(); ++stripe_) {
      for (const Roll& roll : cascade.rolls) make_room(roll);
      for (size_t position = 0; position < cascade.plans.size(); ++position) {
        const Cuts& cuts = cascade.plans[position].outputs;
        if (cuts[kY][stripe_].count == 0) continue;
        emit_outputs(position, {cuts[kY][stripe_], cuts[kX][0], cuts[kC][0]});
      }
    }
  }

 private:
  struct SlotUse {
    std::optional<Box> held;
    int64_t copy = 0;
  };

  const Layer& layer_at(size_t position) const {
    return *schedule_.network.layers[cascade_->layers.begin + position];
  }

  void make_room(const Roll& roll) {
    const Span moved = roll.stripes[stripe_].moved;
    if (moved.count == 0) return;
    size_t writer = 0;
    while (layer_at(writer).output.buffer != roll.buffer) ++writer;
    const int64_t start = cascade_->addresses.rolling + roll.offset;
    sink_.move_rows(copy_nest(start + moved.begin * roll.pitch, start, moved.count * roll.pitch,
                              target_.hardware),
                    layer_at(writer));
  }

  void transfer(const Staging& staging, const View& view, const Box& box, int64_t address) {
    staging.emit(schedule_.network.buffers[view.buffer].region,
                 schedule_.homes[view.buffer].value() + view.offset_of(box), address,
                 [&](const isa::Transfer& each) { sink_.transfer(each); });
  }

  Staging staging_of(size_t position, size_t operand, const Box& box) const {
    const Layer& layer = layer_at(position);
    const bool is_input = operand < layer.inputs.size();
    return {layer.operand(operand), counts_of(box),
            is_input ? isa::TransferOp::kLoad : isa::TransferOp::kStore, target_.hardware};
  }

  int64_t slot_address(size_t position, size_t operand) const {
    const Slot& slot = cascade_->plans[position].slots[operand];
    const bool is_input = operand < layer_at(position).inputs.size();
    return (is_input ? cascade_->addresses.loaded : cascade_->addresses.stored) + slot.offset +
           slot_uses_[position][operand].copy * slot.bytes;
  }

  // Finds a box of an operand in the scratchpad, and loads it there first if it must.
  Placed fetch(size_t position, size_t operand, const Box& box) {
    const View& view = layer_at(position).operand(operand);
    const Slot& slot = cascade_->plans[position].slots[operand];
    if (slot.storage == Storage::kResident) {
      return {segment_.residents.at(view.buffer) + view.offset_of(box), view.stride, box};
    }
    if (slot.storage == Storage::kRolling) {
      const Roll& roll = *std::ranges::find(cascade_->rolls, view.buffer, &Roll::buffer);
      const int64_t start = cascade_->addresses.rolling + roll.offset;
      return {start + view.offset_of(box) - roll.stripes[stripe_].first_row * roll.pitch,
              view.stride, box};
    }

    const Staging staging = staging_of(position, operand, box);
    SYSTOLIX_CHECK(staging.bytes() <= slot.bytes);
    if (SlotUse& use = slot_uses_[position][operand]; use.held != box) {
      use = {box, (use.copy + 1) % slot.copies};
      if (operand < layer_at(position).inputs.size()) {
        transfer(staging, view, box, slot_address(position, operand));
      }
    }
    return staging.placed(slot_address(position, operand), box);
  }

  void set_table(const Layer& layer) {
    if (!layer.stage.table || layer.stage.table == table_) return;
    table_ = layer.stage.table;
    sink_.set_table(layer);
  }

  void emit_outputs(size_t position, const Box& outputs) {
    const Layer& layer = layer_at(position);
    const LayerPlan& plan = cascade_->plans[position];
    const size_t result = layer.inputs.size();
    const Placed destination = fetch(position, result, outputs);
    sink_.begin_chunk(cascade_->layers.begin + static_cast<int64_t>(position), destination);
    set_table(layer);
    for_each_box(plan.taps, [&](const Box& taps) {
      const Chunk chunk{outputs, taps};
      std::vector<Placed> sources;
      sources.reserve(layer.inputs.size());
      for (size_t operand = 0; operand < layer.inputs.size(); ++operand) {
        sources.push_back(fetch(position, operand, layer.input_box(operand, chunk)));
      }
      sink_.set_sources(sources);
      for (const Nest& nest : layer.nests(chunk, sources, destination, target_)) {
        if (!nest.is_setup || last_layer_ != &layer) sink_.compute(nest, layer);
      }
      last_layer_ = &layer;
    });
    sink_.end_chunk(layer, destination);
    if (plan.slots[result].storage == Storage::kStaged) {
      transfer(staging_of(position, result, outputs), layer.output, outputs,
               slot_address(position, result));
    }
  }

  const Schedule& schedule_;
  const SegmentPlan& segment_;
  const Target& target_;
  OperationSink& sink_;
  std::optional<LookupTable> table_;   // that the hardware holds
  const Layer* last_layer_ = nullptr;  // to use the accumulators
  const CascadePlan* cascade_ = nullptr;
  size_t stripe_ = 0;
  std::vector<std::vector<SlotUse>> slot_uses_;  // by layer and operand
};

}  // namespace

void Operations::emit(const SegmentPlan& segment, OperationSink& sink) const {
  Emitter emitter(schedule, segment, target, sink);
  for (const CascadePlan& cascade : segment.cascades) emitter.emit(cascade);
}

}  // namespace systolix
