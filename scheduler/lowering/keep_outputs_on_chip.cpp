#include <algorithm>

#include "scheduler/heuristics.h"
#include "scheduler/layers/elementwise.h"
#include "scheduler/lowering/passes.h"

namespace systolix {

void keep_outputs_on_chip(Network& network, const Hardware& hardware) {
  const std::vector<BufferUsers> users = find_users(network);
  std::vector<std::unique_ptr<Layer>> copies(network.layers.size());  // to run after each layer
  for (BufferId exposed = 0; exposed < std::ssize(users); ++exposed) {
    const auto& [writers, readers] = users[exposed];
    const int64_t bytes = network.buffers[exposed].bytes;
    if (!network.buffers[exposed].is_exposed || writers.empty() || readers.empty() ||
        bytes > heuristics::kLargestOutputOnChip.of(hardware.scratchpad_bytes)) {
      continue;
    }
    const Layer& last_writer = *network.layers[writers.back()];
    if (network.layers[writers.front()]->turn != network.layers[readers.back()]->turn ||
        last_writer.turn != network.layers[readers.back()]->turn) {
      continue;
    }

    const BufferId twin = network.add_buffer(bytes);
    for (const size_t writer : writers) network.layers[writer]->output.buffer = twin;
    for (const size_t reader : readers) {
      for (View& input : network.layers[reader]->inputs) {
        if (input.buffer == exposed) input.buffer = twin;
      }
    }
    std::unique_ptr<Layer>& copy = copies[writers.back()];
    copy = make_copy(dense_view(twin, {1, 1, bytes}), dense_view(exposed, {1, 1, bytes}));
    copy->turn = last_writer.turn;
    copy->report = last_writer.report;
  }

  std::vector<std::unique_ptr<Layer>> layers;
  for (size_t i = 0; i < copies.size(); ++i) {
    layers.push_back(std::move(network.layers[i]));
    if (copies[i]) layers.push_back(std::move(copies[i]));
  }
  network.layers = std::move(layers);
}

}  // namespace systolix
