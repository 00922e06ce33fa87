// SOFTMAX and the other normalisations along the last axis (OpFamily::kNormalization).
#pragma once

#include <array>

#include "core/ir/graph.h"

namespace systolix {

// SOFTMAX and LOG_SOFTMAX of 8-bit numbers depend only on each element's depth: how far it lies
// below the largest of its row.
struct SoftmaxTables {
  static constexpr int kSumShift = 12;  // the powers are summed in Q12
  static constexpr int kLogShift = 22;  // from Q5 to LOG_SOFTMAX's steps of 1/16

  std::array<int32_t, 256> powers{};     // e^exponent, in Q0
  std::array<int32_t, 256> exponents{};  // in Q5, but no lower than gives the least result
};

SoftmaxTables softmax_tables(const Graph& graph, const Operator& op);

Value evaluate_normalization(const Graph& graph, const Operator& op, const Value& input);

}  // namespace systolix
