// The graph rewrites, one file each. None changes a result.
#pragma once

#include <array>
#include <string_view>

#include "core/ir/graph.h"

namespace systolix {

// Drops the operators, and the outputs of moves, that no output of the graph depends on.
void remove_dead_code(Graph& graph);

// Computes now what does not depend on the inputs' values.
void fold_constants(Graph& graph);

// BATCH_MATMUL with a constant operand becomes one FULLY_CONNECTED for each constant matrix,
// between two moves.
void matmul_to_fully_connected(Graph& graph);

// A depthwise convolution of one input channel becomes a CONV_2D.
void depthwise_to_convolution(Graph& graph);

// A uint8 CONCATENATION that changes scales gets a LOOKUP before each such input.
void separate_rescaling(Graph& graph);

// Each 8-bit tensor that is an elementwise function of one other becomes a LOOKUP of that one,
// whatever types the steps between them have.
void form_lookups(Graph& graph);

// Converters leave ADD_N in float32, between DEQUANTIZE and QUANTIZE. With two inputs, that becomes
// an 8-bit ADD where the two agree on every pair of bytes.
void requantize_add_n(Graph& graph);

// An 8-bit ADD_N becomes PACK and SUM, which is how it is defined.
void add_n_to_sum(Graph& graph);

// An 8-bit SELECT with a constant condition and one constant choice becomes MAXIMUM and MINIMUM.
void mask_to_bounds(Graph& graph);

// SPACE_TO_BATCH_ND, a convolution and BATCH_TO_SPACE_ND become the dilated convolution that the
// converter made them from.
void restore_dilation(Graph& graph);

// A window that reads a padded image reads the image itself, with more padding of its own.
void fold_padding(Graph& graph);

// Where only moves read the result of one strided copy, they read its source instead.
void compose_moves(Graph& graph);

// Moves that keep the order of the bytes become RESHAPE. Chains of those become one, or none.
void simplify_reshapes(Graph& graph);

struct GraphPass {
  std::string_view name;
  void (*rewrite)(Graph&);

  // A rewrite may leave dead operators behind, and the next one counts on there being none.
  void run(Graph& graph) const {
    rewrite(graph);
    remove_dead_code(graph);
  }
};

// In the order of running.
inline constexpr std::array<GraphPass, 13> kGraphPasses{{
    {"remove_dead_code", remove_dead_code},
    {"fold_constants", fold_constants},  // early, since the others look for constant operands
    {"matmul_to_fully_connected", matmul_to_fully_connected},
    {"depthwise_to_convolution", depthwise_to_convolution},
    {"restore_dilation", restore_dilation},
    {"separate_rescaling", separate_rescaling},
    {"requantize_add_n", requantize_add_n},
    {"form_lookups", form_lookups},  // after the passes that make tables and reshapes
    {"add_n_to_sum", add_n_to_sum},
    {"mask_to_bounds", mask_to_bounds},
    {"fold_padding",
     fold_padding},  // after restore_dilation, which can bring a PAD next to a window
    {"compose_moves", compose_moves},  // after the passes that look for particular moves
    {"simplify_reshapes", simplify_reshapes},
}};

}  // namespace systolix
