#pragma once

#include "core/ir/graph.h"

namespace systolix {

// Rewrites an imported graph into fewer and simpler kinds of operator, with the same results.
//
// - The ports stay as they are, and a tensor that is still in use has the same shape and contents.
// - No operator is dead, and none has only constant inputs, bar a RESHAPE that writes an output.
// - LOOKUP is the only unary operator from 8 bits to 8 bits, and RESHAPE the only move that keeps
//   the order of the bytes.
// - Every CONCATENATION is a plain move, and no ADD_N has 8-bit inputs.
// - A convolution's padding may be of any size, so a window may lie wholly outside its input.
Graph simplify(Graph graph);

}  // namespace systolix
