#include <algorithm>

#include "scheduler/heuristics.h"
#include "scheduler/planning/search.h"

namespace systolix {
namespace {

void cut(Cuts& cuts, const Extent& extent, const Extent& part) {
  for (const int axis : kAxes) {
    std::vector<Span>& spans = cuts[axis];
    if (!spans.empty() && spans.front().count == part[axis]) continue;
    spans.clear();
    for_each_part(extent[axis], part[axis], [&](Span span) { spans.push_back(span); });
  }
}

class ChunkSearch {
 public:
  ChunkSearch(CascadePlan cascade, RoomSurvey& room, CostModel& model)
      : cascade_(std::move(cascade)),
        room_(room),
        model_(model),
        index_(cascade_.layers.begin),
        layer_(*model.network().layers[index_]) {}

  // Rows are cut first and channels last, since whole rows transfer best.
  std::optional<CascadePlan> run() {
    const Extent& extent = layer_.output.extent;
    if (std::ranges::count(plan().slots, Storage::kStaged, &Slot::storage) == 0) {
      try_chunk(extent);
      return best_;
    }
    const std::vector<int64_t> heights = sizes_along(kY), widths = sizes_along(kX);
    Descent along_c(heuristics::kPatience);
    for (const int64_t c : sizes_along(kC, model_.hardware().columns)) {
      Descent along_x(heuristics::kPatience);
      for (const int64_t x : widths) {
        Descent along_y(heuristics::kPatienceForHeights);
        for (const int64_t y : heights) {
          if (!along_y.go_on(try_chunk({y, x, c}))) break;
        }
        if (is_near_limit()) return best_;
        if (!along_x.go_on(along_y.best())) break;
      }
      // Taps can be cut only once the channels are one group, so a poor result goes on to there.
      const bool is_poor =
          best_ && best_->cycles > heuristics::kPoorChunk.of(model_.least_cycles(index_));
      if (!along_c.go_on(along_x.best()) && !(is_poor && c > model_.hardware().columns)) break;
    }
    return best_;
  }

 private:
  LayerPlan& plan() { return cascade_.plans.front(); }

  std::vector<int64_t> sizes_along(int axis, int64_t granule = 1) const {
    const int64_t extent = layer_.output.extent[axis];
    return layer_.can_cut(axis) ? cut_sizes(extent, granule) : std::vector{extent};
  }

  bool is_near_limit() {
    const int64_t least = model_.least_cycles(index_);
    return best_ && best_->cycles < least + heuristics::kNearEnough.of(least);
  }

  bool fits(const Extent& taps) {
    cut(plan().taps, layer_.taps(), taps);
    return model_.evaluate(cascade_, room_);
  }

  // Halves the taps, outermost axis first, until the chunk fits.
  bool fits_in_parts(const Extent& chunk) {
    if (plan().slots.front().storage != Storage::kStaged || !model_.can_split_taps(index_, chunk))
      return false;
    Extent taps = layer_.taps();
    for (const int axis : kAxes) {
      const int64_t granule = axis == kC ? model_.hardware().rows : 1;
      while (taps[axis] > 1) {
        const int64_t half = ceil_div(taps[axis], 2);
        taps[axis] = taps[axis] > granule ? round_up(half, granule) : half;
        if (fits(taps)) return true;
      }
    }
    return false;
  }

  std::optional<Descent::Outcome> try_chunk(const Extent& chunk) {
    cut(plan().outputs, layer_.output.extent, chunk);
    if (!fits(layer_.taps()) && !fits_in_parts(chunk)) return std::nullopt;
    if (!best_ || cascade_.cycles < best_->cycles) best_ = cascade_;
    return Descent::Outcome{cascade_.cycles, cascade_.shares_ports};
  }

  CascadePlan cascade_;
  RoomSurvey& room_;
  CostModel& model_;
  size_t index_;
  const Layer& layer_;
  std::optional<CascadePlan> best_;
};

}  // namespace

std::optional<CascadePlan> search_chunks(CascadePlan cascade, RoomSurvey& room, CostModel& model) {
  return ChunkSearch(std::move(cascade), room, model).run();
}

}  // namespace systolix
