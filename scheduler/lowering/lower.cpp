#include "scheduler/lowering/lower.h"

#include <algorithm>

#include "kernels/block_copy.h"
#include "scheduler/lowering/builder.h"
#include "scheduler/lowering/scaling.h"
#include "scheduler/placement.h"

namespace systolix {
namespace {

using Site = Placement::Site;

void expose(Builder& builder, TensorId tensor) {
  builder.buffer(builder.buffer_of(tensor)).is_exposed = true;
}

// Gives the ports their regions, and a reshape's result the buffer of its input. A reshape whose
// two sides need different regions becomes a move.
void assign_buffers(Builder& builder, Network& network, std::vector<Site>& sites) {
  const Graph& graph = builder.graph();
  const auto claim = [&](TensorId tensor, isa::Region region) {
    expose(builder, tensor);
    isa::Region& own = builder.buffer(builder.buffer_of(tensor)).region;
    if (own == isa::Region::kScratch) own = region;
  };
  for (const Port& port : graph.inputs) claim(port.tensor, isa::Region::kInputs);
  for (const Port& port : graph.outputs) claim(port.tensor, isa::Region::kOutputs);

  // Backwards first: a tensor that is reshaped into an output is computed in the output's buffer.
  // Then forwards: every other reshape's result shares the buffer of its input.
  for (size_t i = graph.operators.size(); i-- > 0;) {
    const Operator& op = graph.operators[i];
    if (sites[i] == Site::kFree && !network.tensor_buffers[op.inputs[0]] &&
        !graph.input(op).is_constant()) {
      network.tensor_buffers[op.inputs[0]] = network.tensor_buffers[op.outputs[0]];
    }
  }
  for (size_t i = 0; i < graph.operators.size(); ++i) {
    if (sites[i] != Site::kFree) continue;
    const BufferId source = builder.buffer_of(graph.operators[i].inputs[0]);
    std::optional<BufferId>& own_buffer = network.tensor_buffers[graph.operators[i].outputs[0]];
    if (own_buffer.value_or(source) != source) sites[i] = Site::kMove;
    if (!own_buffer) own_buffer = source;
  }
}

// Each operator runs in the first turn of its side in which its inputs exist.
std::vector<std::vector<int>> assign_turns(const Graph& graph, const std::vector<Site>& sites) {
  std::vector<std::vector<int>> turns;
  std::vector<int> ready(graph.tensors.size());
  for (size_t i = 0; i < graph.operators.size(); ++i) {
    const Operator& op = graph.operators[i];
    int turn = 0;
    for (const TensorId input : op.inputs) turn = std::max(turn, ready[input]);
    if (sites[i] != Site::kFree) {
      if (is_host_turn(turn) != (sites[i] == Site::kHost)) ++turn;
      turns.resize(std::max<size_t>(turns.size(), turn + 1));
      turns[turn].push_back(static_cast<int>(i));
    }
    for (const TensorId output : op.outputs) ready[output] = turn;
  }
  return turns;
}

// The frontend has turned every 8-bit function of one input into a table.
void lower_lookup(Builder& builder, const Operator& op) {
  if (op.kind != OpKind::kLookup) fail_to_lower(op);
  builder.add_lookup(builder.buffer_of(op.inputs[0]), builder.buffer_of(op.outputs[0]),
                     builder.graph().output(op).shape, op.get<LookupTable>());
}

void lower_operator(Builder& builder, const Operator& op, Site site) {
  const Tensor& output = builder.graph().output(op);
  if (family_of(op.kind) == OpFamily::kReshape) {
    return add_copy(builder, strided_read({static_cast<int32_t>(output.byte_size())}, {1}),
                    builder.buffer_of(op.inputs[0]), builder.buffer_of(op.outputs[0]), {});
  }
  if (site == Site::kMove) return lower_move(builder, op);
  if (output.elements() == 0) return;
  switch (family_of(op.kind)) {
    case OpFamily::kProduct:
      if (multiplies_two_tensors(builder.graph(), op)) return lower_computed_product(builder, op);
      return lower_product(builder, op);
    case OpFamily::kNormalization:
      return lower_normalization(builder, op);
    case OpFamily::kPool:
      return lower_pool(builder, op);
    case OpFamily::kReduction:
      if (finds_index(op.kind)) return lower_arg_extreme(builder, op);
      return lower_reduction(builder, op);
    case OpFamily::kResize:
      return lower_resize(builder, op);
    case OpFamily::kBinary:
      return lower_binary(builder, op);
    case OpFamily::kUnary:
      return lower_lookup(builder, op);
    default:
      fail_to_lower(op);
  }
}

}  // namespace

Network lower(const Graph& graph, size_t model_tensors, const Hardware& hardware) {
  std::vector<Site> sites;
  sites.reserve(graph.operators.size());
  for (const Operator& op : graph.operators) sites.push_back(place(graph, op, hardware).site);

  Network network;
  Builder builder(graph, model_tensors, hardware, network);
  assign_buffers(builder, network, sites);
  network.operators = assign_turns(graph, sites);
  for (int turn = 0; turn < std::ssize(network.operators); ++turn) {
    for (const int index : network.operators[turn]) {
      const Operator& op = graph.operators[index];
      if (is_host_turn(turn)) {
        for (const TensorId tensor : computed_operands(graph, op)) expose(builder, tensor);
      } else {
        builder.begin_operator(index, turn);
        lower_operator(builder, op, sites[index]);
      }
    }
  }
  return network;
}

}  // namespace systolix
