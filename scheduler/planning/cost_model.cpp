#include "scheduler/planning/cost_model.h"

#include <algorithm>

#include "scheduler/heuristics.h"
#include "scheduler/planning/staging.h"

namespace systolix {
namespace {

// Visits each run of equally long spans that are not empty, with that length and their number.
template <typename Visit>
void for_each_length(const std::vector<Span>& spans, const Visit& visit) {
  for (auto first = spans.begin(), end = first; first != spans.end(); first = end) {
    end = std::find_if(first, spans.end(), [&](Span span) { return span.count != first->count; });
    if (first->count > 0) visit(first->count, end - first);
  }
}

int64_t chunk_count(const Cuts& cuts) {
  return std::ssize(cuts[kY]) * std::ssize(cuts[kX]) * std::ssize(cuts[kC]);
}

// The boxes that one operand needs over a layer's chunks.
struct Boxes {
  Extent largest{};
  int64_t changes = 1;  // a chunk that needs the same box as the one before shares its transfer
  double fullness = 1;  // of the average box, against the largest
};

Boxes boxes_of(const Layer& layer, size_t operand, const LayerPlan& plan) {
  const bool is_input = operand < layer.inputs.size();
  Boxes boxes;
  int64_t chunks = 1;
  bool follows_taps = false;  // a table, for one, serves all of them
  for (const int axis : kAxes) {
    if (const std::vector<Span>& taps = plan.taps[axis]; is_input && taps.size() > 1) {
      const Span outputs = plan.outputs[axis].front();
      follows_taps = follows_taps || layer.input_span(operand, axis, outputs, taps.front()) !=
                                         layer.input_span(operand, axis, outputs, taps.back());
    }
    const int64_t extent = layer.operand(operand).extent[axis];
    std::optional<Span> first;
    int64_t total = 0, parts = 0;
    bool varies = false;
    for (Span span : plan.outputs[axis]) {
      if (span.count == 0) continue;
      if (is_input) {
        // Later taps may lie further inside the image than the first.
        span = layer.input_span(operand, axis, span, plan.taps[axis].front());
        span = plan.taps[axis].size() == 1 ? span.clipped(extent)
                                           : Span{span.begin, std::min(span.count, extent)};
      }
      varies = varies || span != first.value_or(span);
      first = span;
      boxes.largest[axis] = std::max(boxes.largest[axis], span.count);
      total += span.count;
      ++parts;
    }
    chunks *= parts;
    if (varies) boxes.changes = chunks;
    if (total > 0) {
      boxes.fullness *=
          static_cast<double>(total) / static_cast<double>(parts * boxes.largest[axis]);
    }
  }
  if (follows_taps) boxes.changes = chunks * chunk_count(plan.taps);
  return boxes;
}

}  // namespace

Cost CostModel::chunk_cost(size_t layer, const Extent& outputs, const Extent& taps) {
  const auto [entry, is_new] = chunk_costs_[layer].try_emplace({outputs, taps});
  if (is_new)
    entry->second = cost_of(network_.layers[layer]->sample_nests(outputs, taps, target_), target_);
  return entry->second;
}

int64_t CostModel::least_cycles(size_t index) {
  const Layer& layer = *network_.layers[index];
  return chunk_cost(index, layer.output.extent, layer.taps()).cycles;
}

bool CostModel::can_split_taps(size_t index, const Extent& outputs) const {
  const Layer& layer = *network_.layers[index];
  if (volume(layer.taps()) == 1 || !layer.can_split_taps(outputs, hardware())) return false;
  const std::vector<Nest> nests = network_.layers[index]->sample_nests(outputs, {1, 1, 1}, target_);
  if (nests.back().has_total()) return true;  // which waits in a register instead
  return nests.size() == 1 && is_one_block(nests.front(), hardware());
}

Cost CostModel::layer_cost(size_t layer, const LayerPlan& plan) {
  const Extent taps{plan.taps[kY].front().count, plan.taps[kX].front().count,
                    plan.taps[kC].front().count};
  Cost cost;
  for_each_length(plan.outputs[kY], [&](int64_t y, int64_t times_y) {
    for_each_length(plan.outputs[kX], [&](int64_t x, int64_t times_x) {
      for_each_length(plan.outputs[kC], [&](int64_t c, int64_t times_c) {
        cost += chunk_cost(layer, {y, x, c}, taps) * (times_y * times_x * times_c);
      });
    });
  });
  return cost * chunk_count(plan.taps);
}

CostModel::Traffic CostModel::size_slots(CascadePlan& cascade) const {
  Traffic traffic;
  for (size_t position = 0; position < cascade.plans.size(); ++position) {
    const Layer& layer = *network_.layers[cascade.layers.begin + position];
    LayerPlan& plan = cascade.plans[position];
    for (size_t operand = 0; operand < plan.slots.size(); ++operand) {
      Slot& slot = plan.slots[operand];
      if (slot.storage != Storage::kStaged) continue;
      const bool is_input = operand < layer.inputs.size();
      const Boxes boxes = boxes_of(layer, operand, plan);
      const Staging staging(layer.operand(operand), boxes.largest,
                            is_input ? isa::TransferOp::kLoad : isa::TransferOp::kStore,
                            hardware());

      int64_t& area = is_input ? traffic.bytes.loaded : traffic.bytes.stored;
      slot.offset = area;
      slot.bytes = padded(staging.bytes(), hardware());
      slot.copies = boxes.changes > 1 ? 2 : 1;
      area += slot.bytes * slot.copies;

      const int64_t each = staging.cycles(target_);
      const auto all =
          static_cast<int64_t>(static_cast<double>(each * boxes.changes) * boxes.fullness);
      (is_input ? traffic.loads : traffic.stores) += all;
      if (network_.buffers[layer.operand(operand).buffer].part_bytes > 0) traffic.of_parts += all;
      if (is_input && position == 0) traffic.first_loads += each;
      if (!is_input && position + 1 == cascade.plans.size()) traffic.last_store = each;
    }
  }
  for (Roll& roll : cascade.rolls) {
    const int64_t bytes = padded(roll.rows * roll.pitch, hardware());
    if (!roll.is_in_place) traffic.bytes.rolling += bytes;
    roll.offset = traffic.bytes.rolling - bytes;
  }
  return traffic;
}

bool CostModel::evaluate(CascadePlan& cascade, RoomSurvey& room) {
  const Traffic traffic = size_slots(cascade);
  const std::optional<Blocked> blocked = room.try_areas(traffic.bytes);
  if (!blocked) return false;
  cascade.bytes = traffic.bytes;
  cascade.shares_ports = blocked->loads || blocked->stores;

  Cost cost;
  for (size_t position = 0; position < cascade.plans.size(); ++position) {
    cost += layer_cost(cascade.layers.begin + position, cascade.plans[position]);
  }
  for (const Roll& roll : cascade.rolls) {
    for (const Roll::Stripe& stripe : roll.stripes) {
      cost.cycles += ceil_div(stripe.moved.count * roll.pitch, hardware().columns);
    }
  }

  // A layer waits for the one before it to leave the pipeline, in every stripe.
  const LayerPlan& last = cascade.plans.back();
  const int64_t chunks = chunk_count(last.outputs) * chunk_count(last.taps);
  const int64_t drain = drain_cycles(hardware());
  const int64_t round_trip = drain + target_.memory.latency_cycles + 2 * isa::kStoreLatency;
  if (cascade.plans.size() == 1) cost.cycles -= cost.setup_cycles - cost.setup_cycles / chunks;
  int64_t compute = cost.cycles + drain * (1 + (cascade.layers.size() - 1) * chunks);

  // The first load and the last store overlap with nothing, and are added at the end. The others
  // overlap with computing, unless they need a bank's port that the layers use.
  const int64_t loads = std::max<int64_t>(traffic.loads - traffic.first_loads, 0);
  const int64_t stores = std::max<int64_t>(traffic.stores - traffic.last_store, 0);
  if (loads > 0 && blocked->loads) compute += loads + chunks * round_trip;
  if (stores > 0 && blocked->stores) compute += stores + chunks * round_trip;
  // A slot has two copies, so at most two chunks are on their way from load to store at a time.
  if (loads + stores > 0)
    compute = std::max(compute, (compute + loads + stores + chunks * round_trip) / 2);

  int64_t bus = loads + stores + cost.weight_bytes / bus_rate(target_);
  // Even if the transfers set the pace, one chunk is computed with no transfer beside it.
  if (loads + stores > 0) bus = std::max(bus, loads + stores + cost.cycles / chunks);

  cascade.cycles = std::max(compute, bus) + heuristics::kBusContention.of(std::min(compute, bus));
  cascade.cycles += heuristics::kSpilledScores.of(traffic.of_parts);
  for (const int64_t exposed : {traffic.first_loads, traffic.last_store}) {
    if (exposed > 0) cascade.cycles += exposed + round_trip;
  }
  return true;
}

}  // namespace systolix
