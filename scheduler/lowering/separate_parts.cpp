// Attention over three heads is lowered operator by operator, so all its scores are alive at once:
//
//     scores 0, 1, 2    softmax 0, 1, 2    values    context 0, 1, 2
//
// Here each head's part of a buffer becomes a buffer itself, and the layers that write such a part
// wait until a reader needs it:
//
//     values    scores 0, softmax 0, context 0    scores 1, softmax 1, context 1    ...
//
// The planner can then keep one head's scores on chip, or roll them through a cascade.
#include <algorithm>

#include "scheduler/lowering/passes.h"

namespace systolix {
namespace {

// The views of the layers that write or read a buffer.
std::vector<View*> views_of(Network& network, BufferId buffer, const BufferUsers& users) {
  std::vector<View*> views;
  for (const std::vector<size_t>* layers : {&users.writers, &users.readers}) {
    for (const size_t index : *layers) {
      Layer& layer = *network.layers[index];
      for (size_t operand = 0; operand < layer.operand_count(); ++operand) {
        if (layer.operand(operand).buffer == buffer) views.push_back(&layer.operand(operand));
      }
    }
  }
  std::ranges::sort(views);
  views.erase(std::unique(views.begin(), views.end()), views.end());
  return views;
}

// Does nothing if some layer needs more than one part.
void separate(Network& network, BufferId buffer, const BufferUsers& users) {
  const int64_t bytes = network.buffers[buffer].bytes;
  const int64_t part_bytes = network.buffers[buffer].part_bytes;
  const std::vector<View*> views = views_of(network, buffer, users);
  const bool all_keep_to_a_part = std::ranges::all_of(views, [&](const View* view) {
    const Interval reach = reach_of(view->offset, view->extent, view->stride);
    return reach.begin / part_bytes == (reach.end - 1) / part_bytes;
  });
  if (views.empty() || !all_keep_to_a_part) return;

  const auto first = static_cast<BufferId>(network.buffers.size());
  for_each_part(bytes, part_bytes, [&](Span part) {
    network.buffers[network.add_buffer(part.count)].part_bytes = part.count;
  });
  for (View* view : views) {
    view->buffer = first + static_cast<BufferId>(view->offset / part_bytes);
    view->offset %= part_bytes;
  }
}

class Postponer {
 public:
  // Buffers from `first_part` on are parts.
  Postponer(Network& network, BufferId first_part)
      : users_(find_users(network)), waiting_(std::move(network.layers)), first_part_(first_part) {}

  std::vector<std::unique_ptr<Layer>> order() && {
    for (size_t index = 0; index < waiting_.size(); ++index) {
      if (waiting_[index] && !can_wait(*waiting_[index])) run(index);
    }
    return std::move(order_);
  }

 private:
  // Only within its own turn.
  bool can_wait(const Layer& layer) const {
    const std::vector<size_t>& readers = users_[layer.output.buffer].readers;
    return layer.output.buffer >= first_part_ && !readers.empty() &&
           waiting_[readers.front()]->turn == layer.turn;
  }

  void run(size_t index) {
    std::unique_ptr<Layer> layer = std::move(waiting_[index]);
    for (const View& input : layer->inputs) {
      if (input.buffer < first_part_) continue;
      for (const size_t writer : users_[input.buffer].writers) {
        if (writer < index && waiting_[writer]) run(writer);
      }
    }
    order_.push_back(std::move(layer));
  }

  std::vector<BufferUsers> users_;
  std::vector<std::unique_ptr<Layer>> waiting_, order_;
  BufferId first_part_;
};

}  // namespace

void separate_parts(Network& network, const Hardware& /*hardware*/) {
  const std::vector<BufferUsers> users = find_users(network);
  const auto first_part = static_cast<BufferId>(network.buffers.size());
  for (BufferId id = 0; id < first_part; ++id) {
    const Buffer& buffer = network.buffers[id];
    if (buffer.part_bytes > 0 && is_private(buffer)) separate(network, id, users[id]);
  }
  if (std::ssize(network.buffers) > first_part) {
    network.layers = Postponer(network, first_part).order();
  }
}

}  // namespace systolix
