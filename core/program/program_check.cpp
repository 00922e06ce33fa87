#include <algorithm>
#include <cstdlib>

#include "core/ir/limits.h"
#include "core/ir/pixel_range.h"
#include "core/ir/verify.h"
#include "core/isa/target_file.h"
#include "core/program/program.h"
#include "core/support/error.h"

namespace systolix {
namespace {

// The regions share a 32-bit address space.
constexpr int64_t kMaxTotalRegionBytes = (int64_t{1} << 32) - int64_t{8} * isa::kRegionAlignment;

template <typename... Args>
void require(bool condition, fmt::format_string<Args...> format, Args&&... args) {
  if (!condition) fail("invalid-program", format, std::forward<Args>(args)...);
}

void check_regions(const Program& program) {
  int64_t total = 0;
  for (size_t index = 0; index < isa::value_names(isa::Region{}).size(); ++index) {
    const auto region = static_cast<isa::Region>(index);
    const int64_t bytes = program.region_bytes(region);
    require(bytes >= 0 && bytes % program.target.hardware.bus_bytes == 0,
            "the {} region has {} bytes, which is no multiple of the bus width", name_of(region),
            bytes);
    require(bytes <= kMaxTotalRegionBytes - total, "the regions do not fit in 4 GiB");
    total += bytes;
  }
}

void check_array(DataType type, const Shape& shape, const Quantization& quantization = {}) {
  require(type <= DataType::kBool, "a tensor has the unknown type {}", static_cast<int>(type));
  check_tensor({"", type, shape, quantization, std::nullopt});
}

void check_placed_tensor(const Program& program, const ProgramTensor& tensor) {
  check_array(tensor.type, tensor.shape, tensor.quantization);
  require(tensor.region <= isa::Region::kOutputs && tensor.offset >= 0 &&
              tensor.offset <= program.region_bytes(tensor.region) - tensor.byte_size(),
          "the tensor '{}' lies outside its region", tensor.name);
  require(tensor.normalization.empty() || is_valid(tensor.normalization) ||
              tensor.normalization == damaged_normalization(),
          "the tensor '{}' has an impossible mean or deviation of pixels", tensor.name);
}

void check_stream(const Program& program, ByteRange range, int instruction_bytes) {
  require(range.start % kStreamAlignment == 0 && range.start <= range.end &&
              range.end <= program.constants.size() &&
              range.size() % program.target.hardware.slot_bytes(instruction_bytes) == 0,
          "the bytes from {} to {} cannot be an instruction stream", range.start, range.end);
}

// Whether the probe's loops, with the given stride, stay within [0, size) from `first`.
bool stays_within(const Probe& probe, int32_t Probe::Loop::*stride, int64_t first, int64_t size) {
  int64_t low = first;
  int64_t high = first;
  for (const Probe::Loop& loop : probe.loops) {
    const int64_t reach = int64_t{loop.count - 1} * (loop.*stride);
    if (std::abs(reach) >= size) return false;
    (reach < 0 ? low : high) += reach;
  }
  return low >= 0 && high < size;
}

void check_probe(const Probe& probe, int64_t computes, const Hardware& hardware) {
  check_array(probe.type, probe.shape);
  const int64_t tensor_bytes = element_count(probe.shape) * size_of(probe.type);
  int64_t bytes = 1;
  for (const Probe::Loop& loop : probe.loops) {
    bytes *= loop.count;
    require(loop.count >= 1 && bytes <= tensor_bytes, "a probe has more bytes than tensor {}",
            probe.model_index);
  }
  require(probe.instruction >= 0 && probe.instruction < computes,
          "a probe of tensor {} follows no instruction", probe.model_index);
  require(probe.loops.size() <= kMaxRank &&
              stays_within(probe, &Probe::Loop::tensor_stride, probe.offset, tensor_bytes) &&
              stays_within(probe, &Probe::Loop::scratchpad_stride, probe.address,
                           hardware.scratchpad_bytes),
          "a probe lies outside tensor {} or the scratchpad", probe.model_index);
}

void check_step(const Program& program, const Segment& segment) {
  const Hardware& hardware = program.target.hardware;
  check_stream(program, segment.weights, isa::WeightFetch::kBytes);
  check_stream(program, segment.transfers, isa::Transfer::kBytes);
  check_stream(program, segment.computes, isa::Compute::kBytes);
  const int64_t computes = segment.computes.size() / hardware.slot_bytes(isa::Compute::kBytes);
  require(std::ssize(segment.compute_layers) == computes,
          "a segment names the layers of {} compute instructions, but has {}",
          segment.compute_layers.size(), computes);
  for (const int32_t layer : segment.compute_layers) {
    require(layer >= 0 && layer < std::ssize(program.layers), "there is no layer {}", layer);
  }
  for (const Probe& probe : segment.probes) check_probe(probe, computes, hardware);
}

void check_ports(const Program& program, const Graph& graph, const std::vector<Port>& ports,
                 const std::vector<ProgramTensor>& tensors) {
  require(ports.size() == tensors.size(), "a host step has {} tensors for {} ports", tensors.size(),
          ports.size());
  for (size_t i = 0; i < ports.size(); ++i) {
    check_placed_tensor(program, tensors[i]);
    const Tensor& expected = graph.tensors.at(ports[i].tensor);
    require(tensors[i].type == expected.type && tensors[i].shape == expected.shape,
            "the tensor '{}' does not match its host step", tensors[i].name);
  }
}

void check_step(const Program& program, const HostStep& step) {
  check_ports(program, step.graph, step.graph.inputs, step.inputs);
  check_ports(program, step.graph, step.graph.outputs, step.outputs);
}

void check_macs(const Program& program) {
  constexpr int64_t kMaxMacs = int64_t{1} << 60;
  int64_t total = 0;
  const auto add = [&](int64_t macs) {
    require(macs >= 0 && macs <= kMaxMacs - total, "{} is no count of MACs", macs);
    total += macs;
  };
  add(program.host_macs);
  for (const LayerInfo& layer : program.layers) add(layer.macs);
  for (const Step& step : program.steps) {
    const auto* host = std::get_if<HostStep>(&step);
    if (host == nullptr) continue;
    for (const Operator& op : host->graph.operators) add(mac_count(host->graph, op));
  }
}

}  // namespace

void check_program(const Program& program) try {
  check_target(program.target);
  check_regions(program);
  check_macs(program);
  for (const ProgramTensor& tensor : program.inputs) check_placed_tensor(program, tensor);
  for (const ProgramTensor& tensor : program.outputs) check_placed_tensor(program, tensor);
  for (const Step& step : program.steps) {
    std::visit([&](const auto& each) { check_step(program, each); }, step);
  }
} catch (const UserError& error) {
  fail("invalid-program", "the program is invalid: {}", error.what());
}

}  // namespace systolix
