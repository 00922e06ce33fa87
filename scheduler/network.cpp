#include "scheduler/network.h"

namespace systolix {

std::vector<TensorId> computed_operands(const Graph& graph, const Operator& op) {
  std::vector<TensorId> tensors = op.inputs;
  tensors.insert(tensors.end(), op.outputs.begin(), op.outputs.end());
  std::erase_if(tensors, [&](TensorId id) { return graph.tensors[id].is_constant(); });
  return tensors;
}

std::vector<BufferUsers> find_users(const Network& network) {
  std::vector<BufferUsers> users(network.buffers.size());
  for (size_t i = 0; i < network.layers.size(); ++i) {
    users[network.layers[i]->output.buffer].writers.push_back(i);
    for (const View& input : network.layers[i]->inputs) users[input.buffer].readers.push_back(i);
  }
  return users;
}

std::vector<Interval> buffer_lives(const Network& network) {
  std::vector<Interval> lives(network.buffers.size());
  for (int64_t i = 0; i < std::ssize(network.layers); ++i) {
    for (size_t operand = 0; operand < network.layers[i]->operand_count(); ++operand) {
      Interval& life = lives[network.layers[i]->operand(operand).buffer];
      life = {life.empty() ? i : life.begin, i + 1};
    }
  }
  return lives;
}

std::vector<Interval> segments_of(const Network& network) {
  std::vector<Interval> segments;
  for (int64_t i = 0; i < std::ssize(network.layers); ++i) {
    if (i == 0 || network.layers[i]->turn != network.layers[i - 1]->turn)
      segments.push_back({i, i});
    ++segments.back().end;
  }
  return segments;
}

}  // namespace systolix
