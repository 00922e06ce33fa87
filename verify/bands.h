// The reference, for graphs whose tensors are too large to hold.
//
// A chain of operators that work by rows (verify/rows.h) runs in sweeps. In each, every operator
// computes a band of further rows, as far as its operands have come. Rows that nothing will read
// again are dropped. After one sweep of two 3x3 convolutions:
//
//           input    middle   output
//   row 0   #####    .....    #####      # held
//   row 1   #####    .....    #####      . dropped
//   row 2   #####    #####    #####
//   row 3   #####    #####               output row 3 waits for middle row 4
//   row 4   #####
//
// Only what enters or leaves a chain is held whole. Any other operator is evaluated whole.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "core/ir/graph.h"
#include "core/isa/footprint.h"

namespace systolix {

// Some bytes of an operator's result.
struct Band {
  TensorId tensor = 0;
  int64_t offset = 0;
  std::span<const uint8_t> bytes;

  Interval interval() const { return {offset, offset + std::ssize(bytes)}; }
};

// Sees each byte of each result once. The bands of one tensor come in order.
using BandObserver = std::function<void(const Band&)>;

constexpr int64_t kBandBytes = 1 << 20;

// The outputs of evaluate_graph, which does all the work if no tensor is larger than `band_bytes`.
std::vector<Value> evaluate_in_bands(const Graph& graph, std::span<const Value> inputs,
                                     const BandObserver& observe, int64_t band_bytes = kBandBytes);

}  // namespace systolix
