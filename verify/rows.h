// One operator, on some of the rows of its result.
//
// The kernel is the ordinary one. It gets the input rows that the wanted rows depend on, as a
// smaller image with its own padding. For a 3x3 convolution with one row of padding:
//
//   rows of the result   rows of the input   padding above
//   0 to 7               0 to 8              1
//   8 to 15              7 to 16             0
//
// Rows are counted through all images of an NHWC tensor, so any rows in sequence are also bytes in
// sequence.
#pragma once

#include <cstdint>
#include <span>

#include "core/ir/graph.h"
#include "core/isa/footprint.h"

namespace systolix {

// Whether `op` has one result, of four axes, whose rows can be computed a few at a time. The
// functions below need that, and `rows` that are not empty and lie within one image.
bool works_by_rows(const Graph& graph, const Operator& op);

// The bytes of one operand that `rows` of the result depend on. Neither end is lower for later
// rows.
Interval bytes_read(const Graph& graph, const Operator& op, size_t position, Interval rows);

// `rows` of the result, given those bytes of each operand.
Bytes evaluate_rows(const Graph& graph, const Operator& op, Interval rows,
                    std::span<const Bytes> operands);

}  // namespace systolix
