#include "reports/json.h"

#include "runtime/ports.h"

namespace systolix {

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
          {"part", target.part},
          {"scratchpad_bytes", hardware.scratchpad_bytes},
          {"wide_lanes", hardware.wide_lanes},
          {"identity", hardware.identity()}};
}

Json quantization_json(const Quantization& quantization) {
  if (quantization.empty()) return nullptr;
  return {{"scales", quantization.scales},
          {"zero_points", quantization.zero_points},
          {"axis", quantization.axis}};
}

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

Json input_file_json(const InputFile& input) {
  return {{"index", input.index}, {"name", input.name}, {"file", input.file}};
}

Json host_work_json(const HostWork& work) {
  const auto step_json = [](const HostStepReport& step) {
    Json json{{"segments_before", step.segments_before},
              {"operators", array_of(step.operators, operator_json)},
              {"elements", step.elements},
              {"macs", step.macs},
              {"converts_an_end", step.converts_an_end}};
    if (!step.model.empty()) json["model"] = step.model;
    return json;
  };
  return {{"host_only_converts_ends", work.only_converts_ends()},
          {"host_elements", work.elements()},
          {"host_macs", work.macs()},
          {"host_steps", array_of(work.steps, step_json)}};
}

Json cycles_json(const CycleReport& report) {
  Json json{{"cycles", report.cycles},
            {"milliseconds", report.milliseconds()},
            {"batch", report.batch},
            {"inferences_per_second", or_null(report.per_second())},
            {"segments", report.segments},
            {"host_operators", report.host_operators},
            {"target", target_json(report.target)},
            {"fits", or_null(report.fit, [](const Fit& fit) { return fit.fits(); })}};
  json.update(host_work_json(report.host_work));
  return json;
}

}  // namespace systolix
