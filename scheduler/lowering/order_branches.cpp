#include <algorithm>
#include <map>
#include <set>

#include "scheduler/heuristics.h"
#include "scheduler/lowering/passes.h"

namespace systolix {
namespace {

// The private bytes that are alive as one segment's layers run.
class Occupancy {
 public:
  Occupancy(const Network& network, Interval layers) : network_(network) {
    for (int64_t i = layers.begin; i < layers.end; ++i) {
      for (const BufferId buffer : buffers_of(i)) ++buffers_[buffer].users_left;
    }
  }

  // What running the layer next would add, less what it would free.
  int64_t growth(int64_t layer) const {
    int64_t bytes = 0;
    for (const BufferId buffer : buffers_of(layer)) {
      const Use& use = buffers_.at(buffer);
      bytes +=
          network_.buffers[buffer].bytes * ((use.is_alive ? 0 : 1) - (use.users_left == 1 ? 1 : 0));
    }
    return bytes;
  }

  void run(int64_t layer) {
    int64_t freed = 0;
    for (const BufferId buffer : buffers_of(layer)) {
      Use& use = buffers_[buffer];
      if (!std::exchange(use.is_alive, true)) bytes_ += network_.buffers[buffer].bytes;
      if (--use.users_left == 0) freed += network_.buffers[buffer].bytes;
    }
    peak_ = std::max(peak_, bytes_);
    bytes_ -= freed;
  }

  int64_t peak() const { return peak_; }

 private:
  struct Use {
    int users_left = 0;
    bool is_alive = false;
  };

  std::set<BufferId> buffers_of(int64_t index) const {
    const Layer& layer = *network_.layers[index];
    std::set<BufferId> buffers;
    for (size_t operand = 0; operand < layer.operand_count(); ++operand) {
      const BufferId buffer = layer.operand(operand).buffer;
      if (is_private(network_.buffers[buffer])) buffers.insert(buffer);
    }
    return buffers;
  }

  const Network& network_;
  std::map<BufferId, Use> buffers_;
  int64_t bytes_ = 0, peak_ = 0;
};

// Of the first few layers that could run, always takes the one that adds the least.
std::vector<int64_t> greedy_order(const Network& network, const std::vector<BufferUsers>& users,
                                  Interval layers, Occupancy& occupancy) {
  // A buffer's writers keep their order, so a layer need only wait for the last one before it.
  std::map<int64_t, std::vector<int64_t>> waiters;
  std::map<int64_t, int> waits;
  std::set<int64_t> ready;
  for (int64_t i = layers.begin; i < layers.end; ++i) {
    const Layer& layer = *network.layers[i];
    for (size_t operand = 0; operand < layer.operand_count(); ++operand) {
      const std::vector<size_t>& writers = users[layer.operand(operand).buffer].writers;
      const auto later = std::ranges::lower_bound(writers, static_cast<size_t>(i));
      if (later == writers.begin() || std::cmp_less(later[-1], layers.begin)) continue;
      waiters[static_cast<int64_t>(later[-1])].push_back(i);
      ++waits[i];
    }
    if (waits[i] == 0) ready.insert(i);
  }

  std::vector<int64_t> order;
  while (!ready.empty()) {
    const auto horizon =
        std::ranges::next(ready.begin(), heuristics::kReorderingLookahead, ready.end());
    const int64_t next = *std::ranges::min_element(
        ready.begin(), horizon, {}, [&](int64_t layer) { return occupancy.growth(layer); });
    ready.erase(next);
    occupancy.run(next);
    order.push_back(next);
    for (const int64_t waiter : waiters[next]) {
      if (--waits[waiter] == 0) ready.insert(waiter);
    }
  }
  return order;
}

}  // namespace

void order_branches(Network& network, const Hardware& hardware) {
  const std::vector<BufferUsers> users = find_users(network);
  for (const Interval layers : segments_of(network)) {
    Occupancy as_given(network, layers);
    Occupancy greedy = as_given;
    for (int64_t i = layers.begin; i < layers.end; ++i) as_given.run(i);
    if (as_given.peak() <= heuristics::kPeakWorthReordering.of(hardware.scratchpad_bytes)) continue;

    const std::vector<int64_t> order = greedy_order(network, users, layers, greedy);
    if (greedy.peak() >= as_given.peak()) continue;
    std::vector<std::unique_ptr<Layer>> moved;
    moved.reserve(order.size());
    for (const int64_t index : order) moved.push_back(std::move(network.layers[index]));
    std::ranges::move(moved, network.layers.begin() + layers.begin);
  }
}

}  // namespace systolix
