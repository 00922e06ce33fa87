#include "frontend/passes/simplify.h"

#include "core/ir/verify.h"
#include "core/support/error.h"
#include "frontend/passes/passes.h"

namespace systolix {

Graph simplify(Graph graph) {
  // Each pass may leave dead operators behind, and counts on there being none.
  const auto run = [&](void (*pass)(Graph&)) {
    pass(graph);
    remove_dead_code(graph);
  };
  remove_dead_code(graph);
  run(fold_constants);  // first, since the others look for constant operands
  run(matmul_to_fully_connected);
  run(depthwise_to_convolution);
  run(restore_dilation);
  run(separate_rescaling);
  run(requantize_add_n);
  run(form_lookups);  // after the passes whose tables it merges and whose reshapes it overtakes
  run(add_n_to_sum);
  run(fold_padding);   // after restore_dilation, which puts a causal PAD next to its convolution
  run(compose_moves);  // after the passes that look for particular moves
  run(simplify_reshapes);

  try {
    verify(graph);
  } catch (const UserError& error) {
    fail_internal("a rewrite broke the graph: {}", error.what());
  }
  return graph;
}

}  // namespace systolix
