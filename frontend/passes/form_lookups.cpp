#include <algorithm>
#include <bitset>
#include <functional>
#include <map>
#include <optional>

#include "frontend/edit.h"
#include "frontend/passes/passes.h"
#include "kernels/block_copy.h"
#include "kernels/evaluate.h"
#include "kernels/unary.h"

namespace systolix {
namespace {

// A tensor as a function of an 8-bit tensor of the same size.
struct Function {
  TensorId root;
  Value results;  // one for each byte of the root
};

Function identity_of(const Graph& graph, TensorId id) {
  const LookupTable bytes = tabulate(DataType::kUint8, std::identity());
  return {id, {graph.tensors[id].type, {256}, Bytes(std::vector(bytes.begin(), bytes.end()))}};
}

// The one value that all elements of a constant have.
std::optional<Value> uniform_value(const Tensor& tensor) {
  const size_t size = size_of(tensor.type);
  const Bytes bytes = tensor.value().bytes;
  if (bytes.size() == 0 ||
      !std::equal(bytes.data() + size, bytes.data() + bytes.size(), bytes.data()))
    return std::nullopt;
  return Value{tensor.type, {}, bytes.slice(0, size)};
}

// Runs `op` on short stand-ins for its tensors.
Value evaluate_on_stand_ins(const Graph& graph, Operator op, const std::vector<Value>& inputs) {
  Graph small;
  const auto stand_in = [&](TensorId& id, const Shape& shape) {
    id = small.add_tensor({{}, graph.tensors[id].type, shape, graph.tensors[id].quantization, {}});
  };
  for (size_t i = 0; i < inputs.size(); ++i) stand_in(op.inputs[i], inputs[i].shape);
  stand_in(op.outputs[0], {256});
  return evaluate(small, op, inputs)[0];
}

// The table that takes `from` to `to`, unless equal values of `from` lead to different ones.
std::optional<LookupTable> table_between(const Value& from, const Value& to) {
  LookupTable table = tabulate(DataType::kUint8, std::identity());
  std::bitset<256> seen;
  for (size_t i = 0; i < table.size(); ++i) {
    const uint8_t key = from.bytes.data()[i];
    if (seen[key] && table[key] != to.bytes.data()[i]) return std::nullopt;
    table[key] = to.bytes.data()[i];
    seen[key] = true;
  }
  return table;
}

class LookupFormer {
 public:
  explicit LookupFormer(Graph& graph) : graph_(graph), needed_(graph.tensors.size()) {
    for (const Operator& op : graph.operators) {
      if (std::optional<Function> function = trace(op))
        functions_.emplace(op.outputs[0], std::move(*function));
    }
    for (const Port& port : graph.outputs) needed_[port.tensor] = true;
    std::for_each(graph.operators.rbegin(), graph.operators.rend(),
                  [&](const Operator& op) { mark_needs(op); });
  }

  Replacement rewrite(const Operator& op) {
    const TensorId output = op.outputs[0];
    if (!becomes_lookup(op) || !needed_[output]) return {};
    const auto [input, table] = choose_input(output);
    if (graph_.tensors[input].type == graph_.tensors[output].type &&
        table == tabulate(DataType::kUint8, std::identity())) {
      return {make_operator(OpKind::kReshape, {input}, {output}, op)};
    }
    computed_[functions_.at(output).root].push_back(output);

    // The lookup comes before any change of shape, next to the producer that it may fuse with.
    const Shape shape = graph_.tensors[input].shape;
    if (shape == graph_.tensors[output].shape)
      return {make_operator(OpKind::kLookup, {input}, {output}, op, table)};
    const TensorId middle = add_tensor_like(graph_, output, shape);
    return {make_operator(OpKind::kLookup, {input}, {middle}, op, table),
            make_operator(OpKind::kReshape, {middle}, {output}, op)};
  }

 private:
  // What `op` computes, if its inputs are uniform constants and functions of one root.
  std::optional<Function> trace(const Operator& op) const {
    const bool reshapes = family_of(op.kind) == OpFamily::kReshape;
    if (!reshapes && !is_elementwise(op.kind)) return std::nullopt;

    std::optional<TensorId> root;
    std::vector<Value> inputs;
    for (const TensorId id : op.inputs) {
      const Tensor& tensor = graph_.tensors[id];
      if (tensor.is_constant()) {
        std::optional<Value> scalar = uniform_value(tensor);
        if (!scalar) return std::nullopt;
        inputs.push_back(broadcast(*scalar, {256}));  // ADD_N would not broadcast it
        continue;
      }
      if (!functions_.contains(id) && !is_8bit(tensor.type)) return std::nullopt;
      Function input = functions_.contains(id) ? functions_.at(id) : identity_of(graph_, id);
      if (root.value_or(input.root) != input.root ||
          tensor.elements() != graph_.output(op).elements())
        return std::nullopt;
      root = input.root;
      inputs.push_back(std::move(input.results));
    }
    if (!root) return std::nullopt;
    return Function{*root, reshapes ? inputs[0] : evaluate_on_stand_ins(graph_, op, inputs)};
  }

  bool becomes_lookup(const Operator& op) const {
    return functions_.contains(op.outputs[0]) && is_8bit(graph_.output(op).type) &&
           is_elementwise(op.kind);
  }

  void mark_needs(const Operator& op) {
    if (std::ranges::none_of(op.outputs, [&](TensorId id) -> bool { return needed_[id]; })) return;
    if (becomes_lookup(op)) {
      needed_[functions_.at(op.outputs[0]).root] = true;
    } else {
      for (const TensorId id : op.inputs) needed_[id] = true;
    }
  }

  // What the lookup of `output` reads, and its table. An earlier lookup's result is better than the
  // root: a root with a single reader lets that reader's table fuse into the root's producer.
  std::pair<TensorId, LookupTable> choose_input(TensorId output) {
    constexpr size_t kMaxCandidates = 8;  // which keeps the pass linear
    const auto& [root, results] = functions_.at(output);
    const Value bytes = identity_of(graph_, root).results;
    const std::vector<TensorId>& earlier = computed_[root];
    for (size_t back = 1; results != bytes && back <= std::min(earlier.size(), kMaxCandidates);
         ++back) {
      const TensorId candidate = earlier[earlier.size() - back];
      if (const auto table = table_between(functions_.at(candidate).results, results))
        return {candidate, *table};
    }
    return {root, tabulate(DataType::kUint8,
                           [&results = results](int byte) { return results.bytes.data()[byte]; })};
  }

  Graph& graph_;
  std::map<TensorId, Function> functions_;
  std::vector<bool> needed_;                            // once the lookups are in place
  std::map<TensorId, std::vector<TensorId>> computed_;  // the lookups so far, by root
};

}  // namespace

void form_lookups(Graph& graph) {
  LookupFormer former(graph);
  rewrite_operators(graph, [&](const Operator& op) { return former.rewrite(op); });
}

}  // namespace systolix
