// The keys of each line of assembly text, written once for LineReader and LineWriter. Private to
// the assembler and the disassembler.
#pragma once

#include <array>

#include "core/program/program.h"
#include "core/support/text_line.h"

namespace systolix {

template <>
inline auto names_in_text(DataType) {
  std::array<std::string_view, static_cast<size_t>(DataType::kBool) + 1> names;
  for (size_t i = 0; i < names.size(); ++i) names[i] = name_of(static_cast<DataType>(i));
  return names;
}

void target_keys(auto& line, auto& target) {
  line("name", target.name);
  line("rows", target.hardware.rows);
  line("columns", target.hardware.columns);
  line("bus_bytes", target.hardware.bus_bytes);
  line("max_burst", target.hardware.max_burst);
  line("scratchpad_bytes", target.hardware.scratchpad_bytes);
  line("bank_bytes", target.hardware.bank_bytes);
  line("accumulator_depth", target.hardware.accumulator_depth);
  line("weight_buffer_bytes", target.hardware.weight_buffer_bytes);
  line("line_taps", target.hardware.line_taps);
  line("lines", target.hardware.lines);
  line("on_chip_kib", target.hardware.on_chip_kib);
  line("pack_dsp", target.hardware.pack_dsp);
  line("wide_lanes", target.hardware.wide_lanes);
  line("bytes_per_cycle", target.memory.bytes_per_cycle);
  line("latency_cycles", target.memory.latency_cycles);
  line("clock_mhz", target.clock_mhz);
  line("part", target.part);
}

void program_keys(auto& line, auto& program) {
  line("scratch_bytes", program.scratch_bytes);
  line("input_bytes", program.input_bytes);
  line("output_bytes", program.output_bytes);
  line("host_macs", program.host_macs);
}

void tensor_keys(auto& line, auto& tensor) {
  line("name", tensor.name);
  line("signature_name", tensor.signature_name);
  line("model_index", tensor.model_index);
  line("type", tensor.type);
  line("shape", tensor.shape);
  line("scales", tensor.quantization.scales);
  line("zero_points", tensor.quantization.zero_points);
  line("axis", tensor.quantization.axis);
  line("region", tensor.region);
  line("offset", tensor.offset);
  line("pixel_mean", tensor.normalization.mean);
  line("pixel_deviation", tensor.normalization.deviation);
}

void layer_keys(auto& line, auto& layer) {
  line("name", layer.name);
  line("mapping", layer.mapping);
  line("output_shape", layer.output_shape);
  line("macs", layer.macs);
}

void operator_keys(auto& line, auto& op) {
  line("index", op.index);
  line("name", op.name);
}

// `loops` has the count, the tensor stride and the scratchpad stride of each loop in turn.
void probe_keys(auto& line, auto& probe, std::vector<int32_t>& loops) {
  line("instruction", probe.instruction);
  line("model_index", probe.model_index);
  line("type", probe.type);
  line("shape", probe.shape);
  line("address", probe.address);
  line("offset", probe.offset);
  line("loops", loops);
}

}  // namespace systolix
