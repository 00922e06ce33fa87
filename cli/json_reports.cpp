// Scripts rely on these keys.
#include "cli/inspection.h"
#include "cli/report_json.h"
#include "runtime/ports.h"

namespace systolix::cli {
namespace {

Json target_json(const Target& target) {
  const Hardware& hardware = target.hardware;
  return {{"name", target.name},
          {"array", {{"rows", hardware.rows}, {"columns", hardware.columns}}},
          {"on_chip_kib", hardware.on_chip_kib},
          {"axi_bits", 8 * hardware.bus_bytes},
          {"memory",
           {{"bytes_per_cycle", target.memory.bytes_per_cycle},
            {"latency_cycles", target.memory.latency_cycles}}},
          {"clock_mhz", target.clock_mhz},
          {"scratchpad_bytes", hardware.scratchpad_bytes},
          {"identity", hardware.identity()}};
}

Json quantization_json(const Quantization& quantization) {
  if (quantization.empty()) return nullptr;
  return {{"scales", quantization.scales},
          {"zero_points", quantization.zero_points},
          {"axis", quantization.axis}};
}

template <typename Instruction>
Json stream_json(const std::vector<Instruction>& stream) {
  return array_of(stream, [](const Instruction& instruction) {
    Json json;
    Instruction::for_each_field(
        [&]<typename T>(auto field, T value) {
          if constexpr (std::is_enum_v<T>) {
            json[field.name] = name_of(value);
          } else {
            json[field.name] = value;
          }
        },
        instruction);
    return json;
  });
}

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

// Names from a model need not be valid UTF-8.
std::string dump(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::string dump_compact(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

Json tensor_json(const ProgramTensor& tensor) {
  return {{"name", tensor.name},
          {"signature_name", tensor.signature_name},
          {"type", name_of(tensor.type)},
          {"shape", tensor.shape},
          {"quantization", quantization_json(tensor.quantization)}};
}

Json operator_json(const ModelOperator& op) { return {{"index", op.index}, {"name", op.name}}; }

Json cycles_json(const CycleReport& report) {
  return {{"cycles", report.cycles},
          {"milliseconds", report.milliseconds()},
          {"inferences_per_second", report.per_second()},
          {"segments", report.program.segments().size()},
          {"host_operators", report.program.host_operators()},
          {"host_macs", report.program.host_macs},
          {"target", target_json(report.program.target)}};
}

std::string to_json(const AssemblyReport& report) {
  return dump({{"file", report.file}, {"file_bytes", report.file_bytes}});
}

std::string to_json(const ExportReport& report) {
  return dump({{"folder", report.folder}, {"files", report.files}});
}

std::string instructions_to_json(const Program& program) {
  const auto segment_json = [&](const Segment* segment) {
    const Streams streams = decode_streams(program, *segment);
    return Json{{"weight_fetches", stream_json(streams.weights)},
                {"transfers", stream_json(streams.transfers)},
                {"computes", stream_json(streams.computes)},
                {"compute_layers", segment->compute_layers}};
  };
  return dump({{"target", target_json(program.target)},
               {"segments", array_of(program.segments(), segment_json)}});
}

std::string to_json(const std::vector<Inspection>& inspections) {
  return dump({{"models", array_of(inspections, inspection_json)}});
}

}  // namespace systolix::cli
