// Elementwise operators of one input (OpFamily::kUnary).
#pragma once

#include "core/ir/graph.h"

namespace systolix {

// The whole behaviour of a unary operator from 8 bits to 8 bits.
LookupTable unary_table(const Graph& graph, const Operator& op);

// The table whose entry for each stored number x of `input_type` is function(x).
template <typename Function>
LookupTable tabulate(DataType input_type, const Function& function) {
  LookupTable table;
  const int first = input_type == DataType::kInt8 ? -128 : 0;
  for (int x = first; x < first + 256; ++x) {
    table[static_cast<uint8_t>(x)] = static_cast<uint8_t>(function(x));
  }
  return table;
}

Bytes look_up(const LookupTable& table, const Bytes& input);

// A fused activation on a real. Like TFLite's, it turns an infinity into the largest float.
float activate(Activation activation, float x);

Value evaluate_unary(const Graph& graph, const Operator& op, const Value& input);

}  // namespace systolix
