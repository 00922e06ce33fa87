#include "frontend/passes/simplify.h"

#include "frontend/passes/passes.h"

namespace systolix {

Graph simplify(Graph graph) {
  for (const GraphPass& pass : kGraphPasses) pass.run(graph);
  return graph;
}

}  // namespace systolix
