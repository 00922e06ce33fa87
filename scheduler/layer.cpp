#include "scheduler/layer.h"

#include "core/support/error.h"

namespace systolix {

void Layer::pack_weights(const WeightRecipe& /*recipe*/, int64_t /*group*/, int64_t /*tap_y*/,
                         int64_t /*tap_x*/, const Hardware& /*hardware*/, uint8_t* /*rows*/) const {
  fail_internal("a {} layer has no weights", mapping());
}

Box Layer::input_box(size_t operand, const Chunk& chunk) const {
  Box box;
  for (const int axis : kAxes) {
    box[axis] = input_span(operand, axis, chunk.output[axis], chunk.taps[axis])
                    .clipped(inputs[operand].extent[axis]);
  }
  return box;
}

std::vector<Nest> Layer::sample_nests(const Extent& outputs, const Extent& chunk_taps,
                                      const Target& target) const {
  const Chunk chunk{whole(outputs), whole(chunk_taps)};
  std::vector<Placed> sources;
  sources.reserve(inputs.size());
  for (size_t i = 0; i < inputs.size(); ++i) {
    sources.emplace_back(0, inputs[i].stride, input_box(i, chunk));
  }
  return nests(chunk, sources, Placed(0, output.stride, chunk.output), target);
}

Nest Layer::start_nest(const Chunk& chunk, const Placed& destination,
                       const Hardware& hardware) const {
  const Box& outputs = chunk.output;
  const Extent all_taps = taps();
  Nest nest;
  nest.count_y = outputs[kY].count;
  nest.count_x = outputs[kX].count;
  nest.spread_over_groups(outputs[kC].count, hardware.columns);
  nest.init = stage.biases.empty() ? isa::Init::kZero : isa::Init::kBias;
  for (const int axis : kAxes) {
    if (chunk.taps[axis].begin > 0) nest.init = isa::Init::kKeep;
    if (chunk.taps[axis].end() < all_taps[axis]) nest.finishes = false;
  }
  if (!stage.scalings.empty()) {
    nest.scale = stage.scalings.size() == 1 ? isa::Scale::kShared : isa::Scale::kPerGroup;
    nest.shared_scaling = stage.scalings.front();
  }
  nest.finish = stage.finish;
  nest.finish.lookup = stage.table.has_value();
  nest.destination = destination.at(outputs[kY].begin, outputs[kX].begin, outputs[kC].begin);
  nest.y_stride = destination.stride[kY];
  nest.x_stride = destination.stride[kX];
  return nest;
}

void Cheapest::consider(std::vector<Nest> nests) {
  if (!best_.empty()) {
    if (!cycles_) cycles_ = cost_of(best_, target_).cycles;
    const int64_t cycles = cost_of(nests, target_).cycles;
    if (cycles >= *cycles_) return;
    cycles_ = cycles;
  }
  best_ = std::move(nests);
}

void Cheapest::consider(Nest nest) {
  std::vector<Nest> nests;
  nests.push_back(std::move(nest));
  consider(std::move(nests));
}

}  // namespace systolix
