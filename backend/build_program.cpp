#include "backend/build_program.h"

#include <algorithm>
#include <map>

#include "backend/layer_reports.h"
#include "backend/segment_builder.h"
#include "core/ir/subgraph.h"

namespace systolix {
namespace {

class ProgramBuilder {
 public:
  ProgramBuilder(const Graph& imported, const Graph& graph, const Schedule& schedule,
                 const Target& target)
      : imported_(imported),
        graph_(graph),
        schedule_(schedule),
        reports_(imported, graph, schedule.network) {
    program_.target = target;
  }

  Program build() && {
    lay_out_regions();
    for (const Port& port : graph_.inputs) program_.inputs.push_back(describe(port));
    for (const Port& port : graph_.outputs) program_.outputs.push_back(describe(port));

    const std::vector<TensorUse> uses = find_uses(graph_);
    WeightPacker weights(program_.constants, program_.target.hardware);
    for (int turn = 0; turn < std::ssize(schedule_.network.operators); ++turn) {
      if (is_host_turn(turn)) add_host_steps(schedule_.network.operators[turn], uses);
      if (const SegmentPlan* plan = schedule_.segment_of(turn)) {
        SegmentBuilder builder(graph_, reports_, weights, program_.target.hardware);
        Operations{schedule_, program_.target}.emit(*plan, builder);
        program_.steps.emplace_back(builder.finish(program_.constants));
      }
    }
    program_.layers = reports_.take_lines();
    return std::move(program_);
  }

 private:
  int64_t bytes_of(isa::Region region) const {
    return schedule_.region_bytes[static_cast<size_t>(region)];
  }

  // A vector that grows holds its contents twice for a moment. Reserving too much instead costs
  // nothing, since pages that are never written take no memory.
  void reserve_constants() {
    constexpr int64_t kLeast = 8 << 20, kMost = 256 << 20;
    int64_t bytes = kLeast;
    for (const Tensor& tensor : graph_.tensors) {
      if (tensor.is_constant()) bytes += 2 * tensor.byte_size();
    }
    program_.constants.reserve(std::min(bytes, kMost));
  }

  void lay_out_regions() {
    program_.scratch_bytes = bytes_of(isa::Region::kScratch);
    program_.input_bytes = bytes_of(isa::Region::kInputs);
    program_.output_bytes = bytes_of(isa::Region::kOutputs);
    reserve_constants();
    program_.constants.resize(bytes_of(isa::Region::kConstants));
    for (size_t i = 0; i < schedule_.homes.size(); ++i) {
      const std::optional<Bytes>& constant = schedule_.network.buffers[i].constant;
      if (const std::optional<int64_t>& offset = schedule_.homes[i]; constant && offset) {
        std::ranges::copy(*constant, program_.constants.begin() + *offset);
      }
    }
  }

  ProgramTensor describe(const Port& port) const {
    const Tensor& tensor = graph_.tensors[port.tensor];
    const BufferId own_buffer = schedule_.network.tensor_buffers[port.tensor].value();
    return {
        .name = tensor.name,
        .signature_name = port.signature_name,
        .model_index = port.tensor < std::ssize(imported_.tensors) ? port.tensor : kNoModelTensor,
        .type = tensor.type,
        .shape = tensor.shape,
        .quantization = tensor.quantization,
        .region = schedule_.network.buffers[own_buffer].region,
        .offset = schedule_.homes[own_buffer].value(),
        .normalization = port.normalization};
  }

  // Reshapes are in no step: their two tensors just share a buffer. A step can therefore read a
  // reshaped result only from memory, after the step that makes it has ended.
  void add_host_steps(const std::vector<int>& operators, const std::vector<TensorUse>& uses) {
    const auto& tensor_buffers = schedule_.network.tensor_buffers;
    std::vector<int> step;
    std::map<std::optional<BufferId>, TensorId> results;
    for (const int index : operators) {
      const Operator& op = graph_.operators[index];
      if (std::ranges::any_of(op.inputs, [&](TensorId input) {
            const auto result = results.find(tensor_buffers[input]);
            return result != results.end() && result->second != input;
          })) {
        add_host_step(std::exchange(step, {}), uses);
        results.clear();
      }
      step.push_back(index);
      for (const TensorId output : op.outputs) results[tensor_buffers[output]] = output;
    }
    if (!step.empty()) add_host_step(step, uses);
  }

  void add_host_step(const std::vector<int>& operators, const std::vector<TensorUse>& uses) {
    Subgraph part = extract_subgraph(graph_, uses, operators);
    HostStep step;
    for (const Port& port : part.graph.inputs) {
      step.inputs.push_back(describe({part.original_ids[port.tensor], {}}));
    }
    for (const Port& port : part.graph.outputs) {
      step.outputs.push_back(describe({part.original_ids[port.tensor], {}}));
    }
    for (const int index : operators)
      program_.host_macs += mac_count(graph_, graph_.operators[index]);
    step.graph = std::move(part.graph);
    program_.steps.emplace_back(std::move(step));
  }

  const Graph& imported_;
  const Graph& graph_;
  const Schedule& schedule_;
  LayerReports reports_;
  Program program_;
};

}  // namespace

Program build_program(const Graph& imported, const Graph& simplified, const Schedule& schedule,
                      const Target& target) {
  return ProgramBuilder(imported, simplified, schedule, target).build();
}

}  // namespace systolix
