// Elementwise operators of several inputs that broadcast: arithmetic, comparisons and SELECT.
#pragma once

#include <span>
#include <vector>

#include "core/ir/graph.h"
#include "core/ir/quantized.h"

namespace systolix {

// A binary operator on 8-bit tensors. With a and b less their zero points, and DR for
// scale_double_rounding, the result before the output's zero point and `range` is:
//
//   ADD, SUB            DR(A +- B, output_multiplier), where A = left.scaled(a) and B likewise
//   SQUARED_DIFFERENCE  DR((A - B)^2, output_multiplier)
//   MUL                 DR(a * b, output_multiplier)
//   PRELU               a >= 0 ? DR(a, left.multiplier) : DR(a * b, output_multiplier)
//
// Comparisons compare A with B. MAXIMUM, MINIMUM, FLOOR_DIV and FLOOR_MOD work on stored values.
struct BinaryParams {
  struct Operand {
    int32_t zero_point = 0;
    int left_shift = 0;
    Multiplier multiplier;

    int32_t scaled(int32_t centered) const {
      return scale_double_rounding(centered * (1 << left_shift), multiplier);
    }
  };

  OpKind kind = OpKind::kAdd;
  Operand left;
  Operand right;
  Multiplier output_multiplier;
  int32_t output_zero_point = 0;
  Range range;

  // The stored result for two stored numbers (not bytes: see decode_byte).
  int32_t operator()(int32_t a, int32_t b) const;
};

BinaryParams binary_params(const Graph& graph, const Operator& op);

// The result byte for each pair of input bytes, at index 256 * left + right.
std::vector<uint8_t> binary_table(const Graph& graph, const Operator& op);

Value evaluate_binary(const Graph& graph, const Operator& op, const Value& left,
                      const Value& right);
Value evaluate_select(const Graph& graph, const Operator& op, std::span<const Value> inputs);

}  // namespace systolix
