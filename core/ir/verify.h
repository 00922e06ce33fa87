// The rules that every graph obeys, whether it comes from a model, a rewrite or a program file.
// The kernels rely on them for memory safety. Each function throws a UserError; the messages of the
// first three continue a sentence whose subject is the operator.
#pragma once

#include "core/ir/graph.h"

namespace systolix {

// Size, quantization parameters, and the length of a constant.
void check_tensor(const Tensor& tensor);

// The number and types of the operands, whose ids must be in range. Codes: "float-model",
// "hybrid-model", "unsupported-type", "unsupported-quantization" and "invalid-model".
void check_operands(const Graph& graph, const Operator& op);

// That a window's parameters are positive and within core/ir/limits.h.
void check_window(const WindowAxis& axis);

// All of the above, every index, the order of the operators and every shape.
void verify(const Graph& graph);

}  // namespace systolix
