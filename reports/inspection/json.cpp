#include "reports/json.h"

#include "reports/inspection/inspection.h"

namespace systolix {
namespace {

Json described_tensor_json(const TensorDescription& tensor) {
  return {{"name", tensor.name},
          {"type", tensor.type},
          {"shape", tensor.shape},
          {"shape_signature", tensor.signature},
          {"quantization", quantization_json(tensor.quantization)},
          {"data_bytes", tensor.data_bytes},
          {"sparse", tensor.is_sparse},
          {"variable", tensor.is_variable}};
}

Json subgraph_json(const SubgraphDescription& subgraph, const std::vector<OperatorSite>& sites) {
  const auto port_json = [](const Port& port) {
    return Json{{"tensor", port.tensor}, {"signature_name", port.signature_name}};
  };
  Json operators = Json::array();
  for (size_t i = 0; i < sites.size(); ++i) {
    const OperatorDescription& op = subgraph.operators[i];
    operators.push_back({{"name", op.name},
                         {"custom", op.is_custom},
                         {"inputs", op.inputs},
                         {"outputs", op.outputs},
                         {"macs", op.macs},
                         {"runs_on", sites[i].site.empty() ? Json() : Json(sites[i].site)},
                         {"reason", sites[i].reason}});
  }
  return {{"name", subgraph.name},
          {"inputs", array_of(subgraph.inputs, port_json)},
          {"outputs", array_of(subgraph.outputs, port_json)},
          {"operators", std::move(operators)},
          {"tensors", array_of(subgraph.tensors, described_tensor_json)}};
}

Json inspection_json(const Inspection& inspection) {
  Json totals = Json::object();
  for (const auto& [name, total] : inspection.totals) {
    totals[name] = {{"count", total.count}, {"macs", total.macs}, {"custom", total.is_custom}};
  }
  Json subgraphs = Json::array();
  for (size_t s = 0; s < inspection.sites.size(); ++s) {
    subgraphs.push_back(subgraph_json(inspection.model.subgraphs[s], inspection.sites[s]));
  }
  return {{"file", inspection.file},
          {"file_bytes", inspection.model.file_bytes},
          {"description", inspection.model.description},
          {"compiles", inspection.refusal.empty()},
          {"refusal", inspection.refusal},
          {"operator_totals", std::move(totals)},
          {"subgraphs", std::move(subgraphs)}};
}

}  // namespace

std::string to_json(const std::vector<Inspection>& inspections) {
  return dump({{"models", array_of(inspections, inspection_json)}});
}

}  // namespace systolix
