// Runs several layers in stripes of whole rows, so that the tensors between them are never whole.
//
// Take two 3x3 convolutions A and B on 8 rows, and stripes of 2 rows of B. Working back from B,
// each stripe of A makes just the rows that B needs next. The buffer between them has 4 rows:
//
//   stripe   B makes   B reads   A makes   rows that first move   the buffer
//                                          to the buffer's start  then holds
//     0        0-1       0-2       0-2                               0-2
//     1        2-3       1-4       3-4           1-2                 1-4
//     2        4-5       3-6       5-6           3-4                 3-6
//     3        6-7       5-7        7            5-6                 5-7
//
// No row is computed twice. The search tries ever lower stripes: they need less room, but each
// costs a pipeline drain for each layer, and streams the weights again.
#include <algorithm>
#include <span>

#include "scheduler/heuristics.h"
#include "scheduler/planning/search.h"

namespace systolix {
namespace {

// A buffer that the cascade both writes and reads. Layers are counted from the cascade's first.
struct Link {
  struct Reader {
    size_t layer;
    size_t operand;
  };

  BufferId buffer = 0;
  Storage storage = Storage::kResident;
  int64_t pitch = 0;
  std::vector<size_t> writers;
  std::vector<Reader> readers;  // in the order of their layers
};

// Whether row y of the view lies in row y of a buffer with this pitch.
bool follows_rows(const View& view, int64_t pitch, int64_t buffer_bytes) {
  const int64_t last = view.offset + (view.extent[kX] - 1) * view.stride[kX] +
                       (view.extent[kC] - 1) * view.stride[kC];
  return view.extent[kY] * pitch == buffer_bytes && last < pitch && view.stride[kX] >= 0 &&
         view.stride[kC] >= 0 && (view.extent[kY] == 1 || view.stride[kY] == pitch);
}

class StripeSearch {
 public:
  StripeSearch(CascadePlan cascade, RoomSurvey& room, CostModel& model)
      : cascade_(std::move(cascade)),
        room_(room),
        model_(model),
        link_of_output_(cascade_.plans.size()) {}

  std::optional<CascadePlan> run() {
    if (!find_links()) return std::nullopt;
    for (size_t i = 0; i < cascade_.plans.size(); ++i) {
      for (const int axis : kAxes) {
        cascade_.plans[i].outputs[axis] = {{0, layer(i).output.extent[axis]}};
        cascade_.plans[i].taps[axis] = {{0, layer(i).taps()[axis]}};
      }
    }
    std::optional<CascadePlan> best;
    Descent descent(heuristics::kPatienceForHeights);
    for (const int64_t height : cut_sizes(rows_of(cascade_.plans.size() - 1))) {
      if (!room_.try_areas({.rolling = least_rolling_bytes(height)})) continue;
      if (!cut_stripes(height) || !model_.evaluate(cascade_, room_)) continue;
      if (!best || cascade_.cycles < best->cycles) best = cascade_;
      if (!descent.go_on({{cascade_.cycles, cascade_.shares_ports}})) break;
    }
    return best;
  }

 private:
  const Layer& layer(size_t position) const {
    return *model_.network().layers[cascade_.layers.begin + position];
  }
  int64_t rows_of(size_t position) const { return layer(position).output.extent[kY]; }

  bool find_links() {
    for (size_t i = 0; i < cascade_.plans.size(); ++i) {
      const View& output = layer(i).output;
      auto link = std::ranges::find(links_, output.buffer, &Link::buffer);
      if (link == links_.end()) {
        const int64_t pitch = model_.network().buffers[output.buffer].bytes / output.extent[kY];
        link = links_.insert(
            link, {output.buffer, cascade_.plans[i].slots.back().storage, pitch, {}, {}});
      }
      link->writers.push_back(i);
      link_of_output_[i] = link - links_.begin();
    }
    for (size_t i = 0; i < cascade_.plans.size(); ++i) {
      for (size_t operand = 0; operand < layer(i).inputs.size(); ++operand) {
        const auto link = std::ranges::find(links_, layer(i).inputs[operand].buffer, &Link::buffer);
        if (link != links_.end()) link->readers.push_back({i, operand});
      }
    }
    return std::ranges::all_of(links_, [&](const Link& link) { return can_stripe(link); });
  }

  bool can_stripe(const Link& link) const {
    if (link.readers.empty() && link.storage != Storage::kRolling) return true;
    const auto follows = [&](const View& view) {
      return follows_rows(view, link.pitch, model_.network().buffers[link.buffer].bytes);
    };
    return link.storage != Storage::kStaged &&
           std::ranges::all_of(link.writers, [&](size_t i) { return follows(layer(i).output); }) &&
           std::ranges::all_of(link.readers, [&](const Link::Reader& reader) {
             return follows(layer(reader.layer).inputs[reader.operand]);
           });
  }

  Span rows_read(const Link::Reader& reader, Span outputs) const {
    const Layer& each = layer(reader.layer);
    return each
        .input_span(reader.operand, kY, outputs, cascade_.plans[reader.layer].taps[kY].front())
        .clipped(each.inputs[reader.operand].extent[kY]);
  }

  // The rolling buffer that this one could lie on, since its writer is the only reader of that.
  const Link* used_up_by(const Link& link) const {
    const Layer& writer = layer(link.writers.front());
    if (link.writers.size() > 1 || !writer.can_work_in_place()) return nullptr;
    const auto input = std::ranges::find(links_, writer.inputs[0].buffer, &Link::buffer);
    const bool fits = input != links_.end() && input->storage == Storage::kRolling &&
                      input->readers.size() == 1 && input->pitch == link.pitch &&
                      lie_alike(writer.inputs[0], writer.output);
    return fits ? &*input : nullptr;
  }

  int64_t stripe_count(int64_t height) const {
    return ceil_div(rows_of(cascade_.plans.size() - 1), height);
  }

  // A lower bound, which rules out a height far more quickly than cutting its stripes does. A
  // buffer holds at least an average stripe, and at least any reader's window.
  int64_t least_rolling_bytes(int64_t height) const {
    int64_t bytes = 0;
    for (const Link& link : links_) {
      if (link.storage != Storage::kRolling || used_up_by(link) != nullptr) continue;
      int64_t rows = ceil_div(rows_of(link.writers.front()), stripe_count(height));
      for (const Link::Reader& reader : link.readers) {
        rows = std::max(rows, rows_read(reader, {rows_of(reader.layer) / 2, 1}).count);
      }
      bytes += rows * link.pitch;
    }
    return bytes;
  }

  Span stripe_of(size_t position, size_t stripe) const {
    return cascade_.plans[position].outputs[kY][stripe];
  }

  // Each layer makes just the rows that the layers after it need for this stripe. One without such
  // readers keeps pace with the last layer.
  void cut_layer(size_t position, int64_t height, size_t stripes) {
    const int64_t rows = rows_of(position), last_rows = rows_of(cascade_.plans.size() - 1);
    const std::vector<Link::Reader>& all = links_[link_of_output_[position]].readers;
    const std::span readers(std::ranges::upper_bound(all, position, {}, &Link::Reader::layer),
                            all.end());
    std::vector<Span>& spans = cascade_.plans[position].outputs[kY];
    spans.resize(stripes);
    int64_t done = 0;
    for (size_t stripe = 0; stripe + 1 < stripes; ++stripe) {
      int64_t end = done;
      if (readers.empty())
        end = ceil_div(static_cast<int64_t>(stripe + 1) * height * rows, last_rows);
      for (const Link::Reader& reader : readers) {
        const Span outputs = stripe_of(reader.layer, stripe);
        if (outputs.count > 0) end = std::max(end, rows_read(reader, outputs).end());
      }
      spans[stripe] = {done, end - done};
      done = end;
    }
    spans.back() = {done, rows - done};
  }

  bool cut_stripes(int64_t height) {
    const auto stripes = static_cast<size_t>(stripe_count(height));
    for (size_t position = cascade_.plans.size(); position-- > 0;)
      cut_layer(position, height, stripes);
    cascade_.rolls.clear();
    for (const Link& link : links_) {
      if (link.storage != Storage::kRolling) continue;
      Roll made = roll(link, stripes);
      if (!moves_only_written_rows(link, made)) return false;
      if (const Link* input = used_up_by(link); input != nullptr && !cascade_.rolls.empty()) {
        const Roll& before = cascade_.rolls.back();
        made.is_in_place = before.buffer == input->buffer && before.rows == made.rows &&
                           before.stripes == made.stripes && !made.keeps_rows();
      }
      cascade_.rolls.push_back(std::move(made));
    }
    return true;
  }

  // Two layers may write different channels of one buffer, and one may be some rows ahead. A row
  // that moves can then be half written. Moving the other half is harmless if it holds stale bytes,
  // but the instruction set forbids reading bytes that were never written.
  bool moves_only_written_rows(const Link& link, const Roll& roll) const {
    int64_t written = 0;
    for (size_t stripe = 0; stripe < roll.stripes.size(); ++stripe) {
      const auto& [first_row, moved] = roll.stripes[stripe];
      if (moved.count > 0 && moved.end() > written) return false;
      int64_t end = INT64_MAX;
      for (const size_t writer : link.writers) end = std::min(end, stripe_of(writer, stripe).end());
      written = std::max(written, end - first_row);
    }
    return true;
  }

  Roll roll(const Link& link, size_t stripes) const {
    // For each stripe: the first row that is still needed, and where the written rows end before
    // the stripe and after it.
    struct Live {
      int64_t first = INT64_MAX, old_end = 0, end = 0;
    };
    std::vector<Live> lives(stripes);
    Roll result{.buffer = link.buffer, .pitch = link.pitch, .stripes = {}};
    for (size_t stripe = 0; stripe < stripes; ++stripe) {
      Live& live = lives[stripe];
      for (const size_t writer : link.writers) {
        const Span written = stripe_of(writer, stripe);
        live = {std::min(live.first, written.begin), std::max(live.old_end, written.begin),
                std::max(live.end, written.end())};
      }
      for (const Link::Reader& reader : link.readers) {
        const int64_t next = stripe_of(reader.layer, stripe).begin;
        if (next < rows_of(reader.layer)) {
          live.first = std::min(live.first, rows_read(reader, {next, 1}).begin);
        }
      }
      result.rows = std::max(result.rows, live.end - live.first);
    }

    int64_t first_row = 0;
    result.stripes.reserve(stripes);
    for (const Live& live : lives) {
      Span moved;
      if (live.end - first_row > result.rows) {
        moved = {live.first - first_row, live.old_end - live.first};
        first_row = live.first;
      }
      result.stripes.push_back({first_row, moved});
    }
    return result;
  }

  CascadePlan cascade_;
  RoomSurvey& room_;
  CostModel& model_;
  std::vector<Link> links_;  // for every buffer that is written, though some have no readers
  std::vector<size_t> link_of_output_;
};

}  // namespace

std::optional<CascadePlan> search_stripes(CascadePlan cascade, RoomSurvey& room, CostModel& model) {
  return StripeSearch(std::move(cascade), room, model).run();
}

}  // namespace systolix
