#include <algorithm>
#include <set>

#include "kernels/merge_loops.h"
#include "scheduler/heuristics.h"
#include "scheduler/lowering/passes.h"

namespace systolix {
namespace {

// Where each byte of one buffer lies in another, according to a copy that covers all of the first.
//
// Say a dense [4,3] buffer is copied to columns 5 to 7 of a [4,8] one. Its offset 7 is row 2,
// column 1: the digits 2 and 1, whose units are 3 and 1. In the other buffer those digits have the
// strides 8 and 1, so the byte lies at 5 + 2 * 8 + 1 * 1.
class Embedding {
 public:
  static std::optional<Embedding> of(const View& own, const View& other, int64_t own_bytes) {
    if (own.extent != other.extent || volume(own.extent) != own_bytes) return std::nullopt;
    Embedding embedding(other);
    std::array<int, 3> axes = kAxes;
    std::ranges::sort(axes, {}, [&](int axis) { return own.stride[axis]; });
    int64_t size = 1;
    for (const int axis : axes) {
      if (own.extent[axis] == 1) continue;
      if (own.stride[axis] != size || other.stride[axis] <= 0) return std::nullopt;
      embedding.digits_.insert(embedding.digits_.begin(),
                               {size, own.extent[axis], other.stride[axis]});
      size *= own.extent[axis];
    }
    merge_loops(embedding.digits_, [](const Digit& digit) { return std::array{digit.stride}; });
    return embedding;
  }

  // The same bytes as a view of the other buffer. There is one if each axis of the view changes
  // just one digit, and no digit ever carries into the next.
  std::optional<View> map(const View& view) const {
    View mapped{buffer_, offset_, view.extent, {}};
    std::array<bool, 3> done{view.extent[kY] == 1, view.extent[kX] == 1, view.extent[kC] == 1};
    for (const Digit& digit : digits_) {
      const int64_t first = view.offset / digit.unit % digit.count;
      Interval reach{first, first + 1};
      mapped.offset += first * digit.stride;
      for (const int axis : kAxes) {
        const int64_t step = view.stride[axis] / digit.unit;
        if (done[axis] || view.stride[axis] % digit.unit != 0 || std::abs(step) >= digit.count)
          continue;
        (step < 0 ? reach.begin : reach.end) += step * (view.extent[axis] - 1);
        mapped.stride[axis] = step * digit.stride;
        done[axis] = true;
      }
      if (reach.begin < 0 || reach.end > digit.count) return std::nullopt;
    }
    // The lanes and the array need their channels side by side.
    const bool keeps_channels = view.extent[kC] == 1 || mapped.stride[kC] == view.stride[kC];
    if (!keeps_channels || std::ranges::count(done, false) > 0) return std::nullopt;
    return mapped;
  }

 private:
  struct Digit {
    int64_t unit, count, stride;
  };

  explicit Embedding(const View& other) : buffer_(other.buffer), offset_(other.offset) {}

  BufferId buffer_;
  int64_t offset_;
  std::vector<Digit> digits_;  // the most significant first
};

// The bytes of a row that lie side by side.
int64_t run_of(const View& view) {
  return view.extent[kC] * (view.stride[kX] == view.extent[kC] ? view.extent[kX] : 1);
}

// Whether `next` is the channels just after those of `view`.
bool continues_channels(const View& view, View next) {
  next.offset -= view.extent[kC];
  next.extent[kC] = view.extent[kC];
  return next == view && view.stride[kC] == 1;
}

// Lets a copy do the work of the one before it too, if the two lie side by side everywhere. A
// tensor that is split, and then joined to others, thus becomes one copy, which can be elided.
bool absorb(Layer& copy, const Layer& before) {
  const bool pieces_continue = copy.piece && before.piece
                                   ? copy.piece->tensor == before.piece->tensor &&
                                         continues_channels(before.piece->view, copy.piece->view)
                                   : !copy.piece && !before.piece;
  if (before.report != copy.report || !pieces_continue ||
      before.inputs[0].extent != before.output.extent ||
      copy.inputs[0].extent != copy.output.extent ||
      !continues_channels(before.inputs[0], copy.inputs[0]) ||
      !continues_channels(before.output, copy.output)) {
    return false;
  }
  const auto widen = [channels = before.output.extent[kC]](View& view) {
    view.offset -= channels;
    view.extent[kC] += channels;
  };
  widen(copy.inputs[0]);
  widen(copy.output);
  if (copy.piece) widen(copy.piece->view);
  return true;
}

class Elision {
 public:
  Elision(Network& network, const Hardware& hardware)
      : network_(network), least_run_(heuristics::kShortestRunAfterElision.of(hardware.columns)) {
    for (auto& [writers, readers] : find_users(network)) {
      writers.insert(writers.end(), readers.begin(), readers.end());
      users_.push_back(std::move(writers));
    }
  }

  void run() {
    std::set<TensorId> incomplete;
    const auto is_plain_copy = [](const std::unique_ptr<Layer>& layer) {
      return layer && layer->is_copy() && !layer->stage.table;
    };
    for (size_t i = 0; i < network_.layers.size(); ++i) {
      std::unique_ptr<Layer>& layer = network_.layers[i];
      if (!is_plain_copy(layer)) continue;
      if (i > 0 && is_plain_copy(network_.layers[i - 1]) &&
          absorb(*layer, *network_.layers[i - 1])) {
        network_.layers[i - 1].reset();
      }
      if (dissolve(layer->output, layer->inputs[0], *layer) ||
          dissolve(layer->inputs[0], layer->output, *layer)) {
        if (layer->piece) incomplete.insert(layer->piece->tensor);
        layer.reset();
      }
    }
    std::erase(network_.layers, nullptr);
    for (const std::unique_ptr<Layer>& layer : network_.layers) {
      if (layer->piece && incomplete.contains(layer->piece->tensor)) layer->piece.reset();
    }
  }

 private:
  // Tries to redirect everything that touches the buffer of `own` to the copy's other side.
  bool dissolve(const View& own, const View& other, const Layer& copy) {
    const Buffer& buffer = network_.buffers[own.buffer];
    if (!is_private(buffer) || own.buffer == other.buffer) return false;
    const std::optional<Embedding> embedding = Embedding::of(own, other, buffer.bytes);
    if (!embedding) return false;

    std::vector<size_t>& users = users_[own.buffer];
    std::vector<std::pair<View*, View>> changes;
    for (size_t& index : users) {
      Layer* layer = network_.layers[index].get();
      if (layer == nullptr || layer == &copy) continue;
      for (size_t operand = 0; operand < layer->operand_count(); ++operand) {
        View& view = layer->operand(operand);
        if (view.buffer != own.buffer) continue;
        const std::optional<View> mapped = embedding->map(view);
        if (!mapped || run_of(*mapped) < std::min(run_of(view), least_run_)) {
          std::swap(index, users.front());  // it is the likeliest to object to the next copy too
          return false;
        }
        changes.emplace_back(&view, *mapped);
      }
    }
    for (const auto& [view, mapped] : changes) *view = mapped;
    users_[other.buffer].insert(users_[other.buffer].end(), users.begin(), users.end());
    return true;
  }

  Network& network_;
  std::vector<std::vector<size_t>> users_;  // the layers that touch each buffer, in any order
  int64_t least_run_;
};

}  // namespace

void elide_copies(Network& network, const Hardware& hardware) { Elision(network, hardware).run(); }

}  // namespace systolix
