#include "api/inspect.h"

#include "core/support/error.h"
#include "frontend/load.h"
#include "frontend/passes/simplify.h"
#include "scheduler/placement.h"

namespace systolix {
namespace {

void place_operators(const Bytes& bytes, const ImportOptions& import, const Hardware& hardware,
                     Inspection& inspection) {
  std::vector<OperatorSite>& sites = inspection.sites.front();
  for (const Obstacle& obstacle : find_obstacles(bytes, import)) {
    sites.at(obstacle.operator_index) = {"unsupported", obstacle.reason};
  }
  const Graph graph = import_model(bytes, import);
  apply_inferred_shapes(inspection.model, graph);
  sites.assign(sites.size(), {"unused", "no output depends on it"});
  const std::vector<Placement> placements = place_model(graph, simplify(graph), hardware);
  for (size_t i = 0; i < placements.size(); ++i) {
    sites.at(graph.operators[i].origin) = {std::string(name_of(placements[i].site)),
                                           placements[i].reason};
  }
}

}  // namespace

Inspection inspect(const std::filesystem::path& file, const ImportOptions& import,
                   const TargetChoice& target) {
  return inspect(read_model(file), file, import, target);
}

Inspection inspect(const Bytes& bytes, const std::string& name, const ImportOptions& import,
                   const TargetChoice& target) {
  const Hardware hardware = target.load().hardware;
  Inspection inspection;
  inspection.file = name;
  try {
    inspection.model = describe_model(bytes);
  } catch (const UserError& error) {
    fail(error.code(), "{}: {}", name, error.what());
  }
  for (const SubgraphDescription& subgraph : inspection.model.subgraphs) {
    inspection.sites.emplace_back(subgraph.operators.size());
  }

  // A model that cannot be compiled can still be described, but a wrong option is an error.
  try {
    if (inspection.sites.empty()) fail("invalid-model", "the model has no subgraph");
    place_operators(bytes, import, hardware, inspection);
  } catch (const UserError& error) {
    if (error.code() == "bad-shape" || error.code() == "unknown-tensor") throw;
    inspection.refusal = error.what();
  }

  for (const SubgraphDescription& subgraph : inspection.model.subgraphs) {
    for (const OperatorDescription& op : subgraph.operators) {
      OperatorTotal& total = inspection.totals[op.name];
      total = {total.count + 1, total.macs + op.macs, op.is_custom};
    }
  }
  return inspection;
}

}  // namespace systolix
