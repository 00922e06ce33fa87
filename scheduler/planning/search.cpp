#include "scheduler/planning/search.h"

#include <algorithm>

#include "scheduler/heuristics.h"

namespace systolix {

std::vector<int64_t> cut_sizes(int64_t extent, int64_t granule) {
  std::vector<int64_t> sizes{extent};
  for (int64_t parts = 2; sizes.back() > 1;
       parts += std::max<int64_t>(heuristics::kPartCountGrowth.of(parts), 1)) {
    int64_t size = ceil_div(extent, parts);
    if (sizes.back() > granule) size = round_up(size, granule);
    if (size < sizes.back()) sizes.push_back(size);
  }
  return sizes;
}

bool Descent::go_on(const std::optional<Outcome>& outcome) {
  if (!outcome) return true;
  if (best_ && outcome->cycles >= best_->cycles) {
    return ++failures_ < (outcome->shares_ports ? heuristics::kPatienceWhileBlocked : patience_);
  }
  best_ = outcome;
  failures_ = 0;
  return true;
}

std::optional<CascadePlan> search_cascade(Interval layers, const Addresses& residents,
                                          RoomSurvey& room, const Residency& residency,
                                          CostModel& model) {
  CascadePlan cascade;
  cascade.layers = layers;
  cascade.plans.reserve(layers.size());
  for (int64_t i = layers.begin; i < layers.end; ++i) {
    const Layer& layer = *model.network().layers[i];
    std::vector<Slot>& slots = cascade.plans.emplace_back().slots;
    slots.reserve(layer.operand_count());
    for (size_t operand = 0; operand < layer.operand_count(); ++operand) {
      const BufferId buffer = layer.operand(operand).buffer;
      Slot& slot = slots.emplace_back(Slot{Storage::kStaged});
      if (residents.contains(buffer)) slot.storage = Storage::kResident;
      if (residency.rolls_in(buffer, layers)) slot.storage = Storage::kRolling;
    }
  }
  return (layers.size() == 1 ? search_chunks : search_stripes)(std::move(cascade), room, model);
}

}  // namespace systolix
