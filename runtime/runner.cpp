#include "runtime/runner.h"

#include <algorithm>

#include "core/support/error.h"
#include "kernels/evaluate.h"
#include "runtime/ports.h"

namespace systolix {
namespace {

class Run {
 public:
  explicit Run(const Regions& regions) : regions_(regions) {}

  void write(std::span<const ProgramTensor> tensors, std::span<const Value> values) {
    for (size_t i = 0; i < tensors.size(); ++i) {
      const std::span<uint8_t> place = locate(tensors[i]);
      SYSTOLIX_CHECK(values[i].bytes.size() == place.size(), "tensor '{}'", tensors[i].name);
      std::copy(values[i].bytes.begin(), values[i].bytes.end(), place.begin());
      record(tensors[i], values[i]);
    }
  }

  std::vector<Value> read(std::span<const ProgramTensor> tensors) {
    std::vector<Value> values;
    for (const ProgramTensor& tensor : tensors) {
      const std::span<uint8_t> place = locate(tensor);
      values.push_back({tensor.type, tensor.shape, Bytes(std::vector(place.begin(), place.end()))});
      record(tensor, values.back());
    }
    return values;
  }

  const std::map<TensorId, Value>& model_tensors() const { return model_tensors_; }

 private:
  std::span<uint8_t> locate(const ProgramTensor& tensor) {
    return regions_[static_cast<size_t>(tensor.region)].subspan(tensor.offset, tensor.byte_size());
  }

  void record(const ProgramTensor& tensor, const Value& value) {
    if (tensor.model_index != kNoModelTensor) model_tensors_[tensor.model_index] = value;
  }

  Regions regions_;
  std::map<TensorId, Value> model_tensors_;
};

}  // namespace

ExternalMemory::ExternalMemory(const Program& program) {
  for (size_t i = 0; i < bytes_.size(); ++i) {
    const auto region = static_cast<isa::Region>(i);
    if (region == isa::Region::kConstants) bytes_[i] = program.constants;
    bytes_[i].resize(program.region_bytes(region));
  }
}

RunResult run_program(const Program& program, Device& device, const Regions& regions,
                      std::span<const Value> inputs, const Progress& progress) {
  Run run(regions);
  run.write(program.inputs, as_sample(program.inputs, inputs));

  RunResult result;
  const Progress segment_progress = [&](int64_t cycles) {
    if (progress) progress(result.counters.cycles + cycles);
  };
  for (const Step& step : program.steps) {
    if (const auto* segment = std::get_if<Segment>(&step)) {
      result.counters += device.run(*segment, regions, segment_progress);
    } else {
      const auto& host = std::get<HostStep>(step);
      run.write(host.outputs, evaluate_graph(host.graph, run.read(host.inputs)));
    }
  }
  result.outputs = run.read(program.outputs);
  result.tensors = run.model_tensors();
  return result;
}

RunResult run_program(const Program& program, Device& device, std::span<const Value> inputs,
                      const Progress& progress) {
  return run_program(program, device, ExternalMemory(program).regions(), inputs, progress);
}

}  // namespace systolix
