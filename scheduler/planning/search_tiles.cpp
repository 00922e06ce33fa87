#include <algorithm>

#include "scheduler/planning/search.h"

namespace systolix {
namespace {

void cut(Cuts& cuts, const Extent& extent, const Extent& piece) {
  for (const int axis : kAxes) {
    std::vector<Span>& spans = cuts[axis];
    if (!spans.empty() && spans.front().count == piece[axis]) continue;
    spans.clear();
    for_each_part(extent[axis], piece[axis], [&](Span span) { spans.push_back(span); });
  }
}

class TileSearch {
 public:
  TileSearch(GroupPlan group, const Room& room, CostModel& model)
      : group_(std::move(group)),
        room_(room),
        model_(model),
        index_(group_.layers.begin),
        layer_(*model.network().layers[index_]) {}

  // Rows are cut first and channels last, since whole rows transfer best.
  std::optional<GroupPlan> run() {
    const Extent& extent = layer_.output.extent;
    if (std::ranges::count(plan().slots, Home::kStaged, &Slot::home) == 0) {
      try_tile(extent);
      return best_;
    }
    const std::vector<int64_t> heights = piece_sizes(extent[kY]), widths = piece_sizes(extent[kX]);
    Descent along_c(1);
    for (const int64_t c : piece_sizes(extent[kC], model_.hardware().columns)) {
      Descent along_x(1);
      for (const int64_t x : widths) {
        Descent along_y(2);
        for (const int64_t y : heights) {
          if (!along_y.go_on(try_tile({y, x, c}))) break;
        }
        if (is_near_limit()) return best_;
        if (!along_x.go_on(along_y.best())) break;
      }
      // Taps can only be split once the channels fit the lanes, so a poor best goes on to there.
      const bool is_poor = best_ && best_->cycles > model_.least_cycles(index_) * 9 / 8;
      if (!along_c.go_on(along_x.best()) && !(is_poor && c > model_.hardware().columns)) break;
    }
    return best_;
  }

 private:
  LayerPlan& plan() { return group_.plans.front(); }

  bool is_near_limit() {
    const int64_t least = model_.least_cycles(index_);
    return best_ && best_->cycles < least + least / 64;
  }

  bool fits(const Extent& taps) {
    cut(plan().taps, layer_.taps(), taps);
    return model_.evaluate(group_, room_);
  }

  // Halves the taps, outermost axis first, until the tile fits.
  bool fits_in_parts(const Extent& tile) {
    if (plan().slots.front().home != Home::kStaged || !model_.can_split_taps(index_, tile))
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

  std::optional<Descent::Outcome> try_tile(const Extent& tile) {
    cut(plan().outputs, layer_.output.extent, tile);
    if (!fits(layer_.taps()) && !fits_in_parts(tile)) return std::nullopt;
    if (!best_ || group_.cycles < best_->cycles) best_ = group_;
    return Descent::Outcome{group_.cycles, group_.blocks};
  }

  GroupPlan group_;
  const Room& room_;
  CostModel& model_;
  size_t index_;
  const Layer& layer_;
  std::optional<GroupPlan> best_;
};

}  // namespace

std::optional<GroupPlan> search_tiles(GroupPlan group, const Room& room, CostModel& model) {
  return TileSearch(std::move(group), room, model).run();
}

}  // namespace systolix
