#include <algorithm>
#include <map>
#include <set>

#include "core/support/error.h"
#include "scheduler/planning/staging.h"
#include "scheduler/verifiers/verifiers.h"

namespace systolix {
namespace {

// Some bytes of one memory, for some time.
struct Claim {
  std::string_view owner;
  int64_t number = 0;
  Interval bytes;
  Interval life;
};

// That the claims lie inside the memory, and that those alive together are apart.
void verify_claims(std::vector<Claim> claims, int64_t memory_bytes, std::string_view memory) {
  std::erase_if(claims,
                [](const Claim& claim) { return claim.bytes.empty() || claim.life.empty(); });
  std::ranges::stable_sort(claims, {}, [](const Claim& claim) { return claim.life.begin; });
  std::map<int64_t, const Claim*> latest;  // by their ends; they do not overlap
  for (const Claim& claim : claims) {
    SYSTOLIX_CHECK(Interval({0, memory_bytes}).contains(claim.bytes), "{} {} lies outside the {}",
                   claim.owner, claim.number, memory);
    auto other = latest.upper_bound(claim.bytes.begin);
    for (; other != latest.end() && other->second->bytes.overlaps(claim.bytes);
         other = latest.erase(other)) {
      SYSTOLIX_CHECK(other->second->life.end <= claim.life.begin, "{} {} overlaps {} {} in the {}",
                     claim.owner, claim.number, other->second->owner, other->second->number,
                     memory);
    }
    latest.emplace(claim.bytes.end, &claim);
  }
}

bool covers(const Cuts& cuts, const Extent& extent) {
  return std::ranges::all_of(kAxes, [&](int axis) {
    int64_t end = 0;
    for (const Span& span : cuts[axis]) {
      if (span.begin != end || span.count < 0) return false;
      end = span.end();
    }
    return end == extent[axis];
  });
}

// Extends a life, which may be empty so far, over a time.
void extend(Interval& life, Interval time) {
  life = life.empty() ? time
                      : Interval{std::min(life.begin, time.begin), std::max(life.end, time.end)};
}

// The planner has functions for lives too. The verifier uses none, or it would share their faults.
std::vector<Interval> lives_in_layers(const Network& network) {
  std::vector<Interval> lives;
  for (const auto& [writers, readers] : find_users(network)) {
    Interval& life = lives.emplace_back();
    for (const int64_t layer : writers) extend(life, {layer, layer + 1});
    for (const int64_t layer : readers) extend(life, {layer, layer + 1});
  }
  return lives;
}

// The extents that the chunks' parts of an operand have along one axis.
std::set<int64_t> part_extents(const Layer& layer, size_t operand, const LayerPlan& plan,
                               int axis) {
  std::set<int64_t> extents;
  for (const Span& outputs : plan.outputs[axis]) {
    if (outputs.count == 0) continue;
    for (const Span& taps : plan.taps[axis]) {
      const Span part =
          operand < layer.inputs.size() ? layer.input_span(operand, axis, outputs, taps) : outputs;
      extents.insert(part.clipped(layer.operand(operand).extent[axis]).count);
    }
  }
  return extents;
}

class CascadeVerifier {
 public:
  CascadeVerifier(const Schedule& schedule, const SegmentPlan& segment, const CascadePlan& cascade,
                  const std::vector<Interval>& lives, const Hardware& hardware)
      : schedule_(schedule),
        segment_(segment),
        cascade_(cascade),
        lives_(lives),
        hardware_(hardware) {}

  // Adds what the cascade takes of the scratchpad to `claims`.
  void run(std::vector<Claim>& claims) const {
    const Interval layers = cascade_.layers;
    SYSTOLIX_CHECK(std::ssize(cascade_.plans) == layers.size(),
                   "the cascade from layer {} lacks a plan for some layer", layers.begin);
    for (int64_t index = layers.begin; index < layers.end; ++index) {
      verify_cuts(index);
      for (size_t operand = 0; operand < plan(index).slots.size(); ++operand) {
        verify_slot(index, operand, claims);
      }
    }
    for (const Roll& roll : cascade_.rolls) {
      if (roll.is_in_place) {
        verify_in_place(roll);
        continue;
      }
      const int64_t address = cascade_.addresses.rolling + roll.offset;
      claims.push_back(
          {"rolling buffer", roll.buffer, {address, address + roll.rows * roll.pitch}, layers});
    }
    for (int64_t index = layers.begin; layers.size() > 1 && index < layers.end; ++index) {
      for (size_t stripe = 0; stripe < stripe_count(); ++stripe) verify_stripe(index, stripe);
    }
    for (const Roll& roll : cascade_.rolls) verify_moves(roll);
  }

 private:
  const Layer& layer(int64_t index) const { return *schedule_.network.layers[index]; }
  const LayerPlan& plan(int64_t index) const {
    return cascade_.plans[index - cascade_.layers.begin];
  }
  size_t stripe_count() const { return cascade_.plans.front().outputs[kY].size(); }
  const Roll* roll_of(BufferId buffer) const {
    const auto roll = std::ranges::find(cascade_.rolls, buffer, &Roll::buffer);
    return roll == cascade_.rolls.end() ? nullptr : &*roll;
  }

  // It must match the roll under it row for row, and be written by that one's only reader.
  void verify_in_place(const Roll& roll) const {
    const Roll* under = &roll == cascade_.rolls.data() ? nullptr : &roll - 1;
    bool is_sound = under != nullptr && under->offset == roll.offset && under->rows == roll.rows &&
                    under->pitch == roll.pitch && under->stripes == roll.stripes &&
                    !roll.keeps_rows();
    for (int64_t index = cascade_.layers.begin; is_sound && index < cascade_.layers.end; ++index) {
      const Layer& each = layer(index);
      const auto reads = std::ranges::count(each.inputs, under->buffer, &View::buffer);
      is_sound = each.output.buffer != roll.buffer ? reads == 0
                                                   : reads == 1 && each.can_work_in_place() &&
                                                         each.inputs[0].buffer == under->buffer &&
                                                         lie_alike(each.inputs[0], each.output);
    }
    SYSTOLIX_CHECK(is_sound, "rolling buffer {} cannot lie on another", roll.buffer);
  }

  void verify_cuts(int64_t index) const {
    const auto& [outputs, taps, slots] = plan(index);
    SYSTOLIX_CHECK(covers(outputs, layer(index).output.extent) && covers(taps, layer(index).taps()),
                   "the cuts of layer {} do not cover it", index);
    SYSTOLIX_CHECK(slots.size() == layer(index).operand_count(),
                   "layer {} lacks a slot for some operand", index);
    const size_t other_cuts = outputs[kX].size() * outputs[kC].size() * taps[kY].size() *
                              taps[kX].size() * taps[kC].size();
    SYSTOLIX_CHECK(
        cascade_.layers.size() == 1 || (outputs[kY].size() == stripe_count() && other_cuts == 1),
        "layer {} is not cut into the stripes of its cascade", index);
  }

  void verify_slot(int64_t index, size_t operand, std::vector<Claim>& claims) const {
    const BufferId buffer = layer(index).operand(operand).buffer;
    const Slot& slot = plan(index).slots[operand];
    const Roll* roll = roll_of(buffer);
    // Every layer must look for the buffer in the same place.
    SYSTOLIX_CHECK((slot.storage == Storage::kResident) == segment_.residents.contains(buffer) &&
                       (slot.storage == Storage::kRolling) == (roll != nullptr) &&
                       (slot.storage != Storage::kStaged || schedule_.homes[buffer]),
                   "buffer {} is not where layer {} looks for it", buffer, index);
    SYSTOLIX_CHECK(roll == nullptr || (is_private(schedule_.network.buffers[buffer]) &&
                                       cascade_.layers.contains(lives_[buffer]) &&
                                       roll->stripes.size() == stripe_count()),
                   "buffer {} cannot roll in its cascade", buffer);
    if (slot.storage != Storage::kStaged) return;
    const bool is_input = operand < layer(index).inputs.size();
    const int64_t address =
        (is_input ? cascade_.addresses.loaded : cascade_.addresses.stored) + slot.offset;
    claims.push_back(
        {"a slot of layer", index, {address, address + slot.bytes * slot.copies}, cascade_.layers});
    SYSTOLIX_CHECK(slot.copies > 0 && slot.bytes >= largest_part(index, operand),
                   "the slot of layer {} for buffer {} is too small", index, buffer);
  }

  // The most bytes that any chunk stages of the operand.
  int64_t largest_part(int64_t index, size_t operand) const {
    const Layer& each = layer(index);
    const isa::TransferOp direction =
        operand < each.inputs.size() ? isa::TransferOp::kLoad : isa::TransferOp::kStore;
    std::array<std::set<int64_t>, 3> extents;
    for (const int axis : kAxes) extents[axis] = part_extents(each, operand, plan(index), axis);
    int64_t largest = 0;
    for (const int64_t y : extents[kY]) {
      for (const int64_t x : extents[kX]) {
        for (const int64_t c : extents[kC]) {
          const Staging staging(each.operand(operand), {y, x, c}, direction, hardware_);
          largest = std::max(largest, staging.bytes());
        }
      }
    }
    return largest;
  }

  // Where a buffer's first row changes, the rows that have been made from there on must move to its
  // start. Nothing else may move.
  void verify_moves(const Roll& roll) const {
    int64_t old_first = 0;
    for (size_t stripe = 0; stripe < roll.stripes.size(); ++stripe) {
      const auto [first, moved] = roll.stripes[stripe];
      int64_t made = 0;
      for (int64_t index = cascade_.layers.begin; index < cascade_.layers.end; ++index) {
        if (layer(index).output.buffer != roll.buffer) continue;
        made = std::max(made, plan(index).outputs[kY][stripe].begin);
      }
      const Span kept{first - old_first,
                      first == old_first ? 0 : std::max<int64_t>(made - first, 0)};
      SYSTOLIX_CHECK(first >= old_first && (kept.count == 0 ? moved.count == 0 : moved == kept),
                     "before stripe {}, rolling buffer {} does not move the rows that it keeps",
                     stripe, roll.buffer);
      old_first = first;
    }
  }

  void verify_stripe(int64_t index, size_t stripe) const {
    const Layer& each = layer(index);
    Chunk chunk{whole(each.output.extent), whole(each.taps())};
    chunk.output[kY] = plan(index).outputs[kY][stripe];
    if (chunk.output[kY].count == 0) return;
    verify_held(each.output.buffer, chunk.output[kY], stripe);
    for (size_t operand = 0; operand < each.inputs.size(); ++operand) {
      const BufferId buffer = each.inputs[operand].buffer;
      const Span rows = each.input_box(operand, chunk)[kY];
      if (rows.count == 0) continue;
      verify_held(buffer, rows, stripe);
      for (int64_t writer = cascade_.layers.begin; writer < index; ++writer) {
        SYSTOLIX_CHECK(layer(writer).output.buffer != buffer ||
                           rows.end() <= plan(writer).outputs[kY][stripe].end(),
                       "in stripe {}, layer {} reads rows that layer {} has not made", stripe,
                       index, writer);
      }
    }
  }

  void verify_held(BufferId buffer, Span rows, size_t stripe) const {
    const Roll* roll = roll_of(buffer);
    if (roll == nullptr) return;
    const int64_t first = roll->stripes[stripe].first_row;
    SYSTOLIX_CHECK(rows.begin >= first && rows.end() <= first + roll->rows,
                   "in stripe {}, rolling buffer {} does not hold rows {} to {}", stripe, buffer,
                   rows.begin, rows.end() - 1);
  }

  const Schedule& schedule_;
  const SegmentPlan& segment_;
  const CascadePlan& cascade_;
  const std::vector<Interval>& lives_;
  const Hardware& hardware_;
};

void verify_segment(const Schedule& schedule, const SegmentPlan& segment, Interval layers,
                    const std::vector<Interval>& lives, const Hardware& hardware) {
  std::vector<Claim> claims;
  std::vector<Interval> cascade_of;  // each layer
  for (const CascadePlan& cascade : segment.cascades) {
    SYSTOLIX_CHECK(cascade.layers.begin == layers.begin + std::ssize(cascade_of) &&
                       !cascade.layers.empty() && layers.contains(cascade.layers),
                   "the cascade from layer {} does not follow the one before",
                   cascade.layers.begin);
    CascadeVerifier(schedule, segment, cascade, lives, hardware).run(claims);
    cascade_of.resize(cascade.layers.end - layers.begin, cascade.layers);
  }
  SYSTOLIX_CHECK(std::ssize(cascade_of) == layers.size(), "layer {} is in no cascade",
                 layers.end - 1);

  for (const auto& [id, address] : segment.residents) {
    const Buffer& buffer = schedule.network.buffers[id];
    const Interval life = lives[id];
    SYSTOLIX_CHECK(is_private(buffer) && !life.empty() && layers.contains(life),
                   "buffer {} is resident, but is needed outside its segment", id);
    // The layers of a cascade run interleaved, so each of them keeps the buffer alive for all.
    claims.push_back({"resident buffer",
                      id,
                      {address, address + buffer.bytes},
                      {cascade_of[life.begin - layers.begin].begin,
                       cascade_of[life.end - 1 - layers.begin].end}});
  }
  verify_claims(std::move(claims), hardware.scratchpad_bytes, "scratchpad");
}

// From the first to the last cascade or host turn that touches each buffer. A moment is a layer's
// index plus its turn, which leaves a free moment for each turn of the host. Layers 0 and 1 in turn
// 1 are at moments 1 and 2, the host's turn 2 is at 4, and layer 2 in turn 3 is at 5.
std::vector<Interval> lives_with_host(const Schedule& schedule, const Graph& graph) {
  const Network& network = schedule.network;
  std::vector<Interval> lives(network.buffers.size());
  for (const SegmentPlan& segment : schedule.segments) {
    for (const CascadePlan& cascade : segment.cascades) {
      const auto [begin, end] = cascade.layers;
      for (int64_t index = begin; index < end; ++index) {
        const Layer& layer = *network.layers[index];
        const Interval time{begin + layer.turn, end + layer.turn};
        for (const View& input : layer.inputs) extend(lives[input.buffer], time);
        extend(lives[layer.output.buffer], time);
      }
    }
  }
  for (int turn = 0; turn < std::ssize(network.operators); ++turn) {
    if (!is_host_turn(turn)) continue;
    const auto next_layer = std::ranges::lower_bound(network.layers, turn, {}, &Layer::turn);
    const int64_t now = next_layer - network.layers.begin() + turn;
    for (const int index : network.operators[turn]) {
      const Operator& op = graph.operators[index];
      for (const std::vector<TensorId>* tensors : {&op.inputs, &op.outputs}) {
        for (const TensorId id : *tensors) {
          if (const auto buffer = network.tensor_buffers[id])
            extend(lives[*buffer], {now, now + 1});
        }
      }
    }
  }
  return lives;
}

void verify_homes(const Schedule& schedule, const Graph& graph) {
  const std::vector<Interval> lives = lives_with_host(schedule, graph);
  std::map<isa::Region, std::vector<Claim>> claims;
  for (int64_t id = 0; id < std::ssize(lives); ++id) {
    const Buffer& buffer = schedule.network.buffers[id];
    const std::optional<int64_t>& home = schedule.homes[id];
    SYSTOLIX_CHECK(home || !buffer.is_exposed, "buffer {} is exposed, but has no home", id);
    if (!home) continue;
    const Interval life = buffer.region == isa::Region::kScratch ? lives[id] : Interval{0, 1};
    claims[buffer.region].push_back({"buffer", id, {*home, *home + buffer.bytes}, life});
  }
  for (const auto& [region, all] : claims) {
    verify_claims(all, schedule.region_bytes[static_cast<size_t>(region)],
                  fmt::format("{} region", name_of(region)));
  }
}

}  // namespace

void verify(const Schedule& schedule, const Graph& graph, const Hardware& hardware) {
  const std::vector<Interval> segments = segments_of(schedule.network);
  SYSTOLIX_CHECK(schedule.segments.size() == segments.size() &&
                     schedule.homes.size() == schedule.network.buffers.size(),
                 "the schedule does not have the network's segments and buffers");
  const std::vector<Interval> lives = lives_in_layers(schedule.network);
  for (size_t i = 0; i < segments.size(); ++i) {
    verify_segment(schedule, schedule.segments[i], segments[i], lives, hardware);
  }
  verify_homes(schedule, graph);
}

}  // namespace systolix
