// Runs operators on values, with the results of TFLite's reference kernels. The reference
// interpreter, constant folding and a program's host steps all come through here.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "core/ir/graph.h"

namespace systolix {

// The outputs of `op`, given a value for each of its inputs. The graph must obey core/ir/verify.h.
// The only error that data can cause is "index-out-of-range", from a gather.
std::vector<Value> evaluate(const Graph& graph, const Operator& op, std::span<const Value> inputs);

// Whether `op` needs only the shape of its input. evaluate then ignores the input's value.
bool reads_only_shape(const Operator& op);

// Called with each result of each operator, in order.
using TensorObserver = std::function<void(const Operator&, TensorId, const Value&)>;

// The outputs of the whole graph, given a value of the right type and shape for each of its inputs.
std::vector<Value> evaluate_graph(const Graph& graph, std::span<const Value> inputs,
                                  const TensorObserver& observe = {});

}  // namespace systolix
