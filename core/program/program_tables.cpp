#include "core/program/program_tables.h"

#include "core/ir/graph_format.h"
#include "core/program/program_file.h"
#include "core/support/error.h"

namespace systolix {
namespace {

namespace stored = program_file;
using flatbuffers::Offset;

// Children are written in statements of their own: the order in which arguments are evaluated would
// otherwise decide the file's bytes.
class Writer {
 public:
  explicit Writer(flatbuffers::FlatBufferBuilder& builder) : builder_(builder) {}

  Offset<stored::Program> write(const Program& program) {
    const auto constants = builder_.CreateVector(std::vector<uint8_t>());
    const auto target = write(program.target);
    const auto steps = write_all<stored::Step>(program.steps);
    const auto inputs = write_all<stored::Tensor>(program.inputs);
    const auto outputs = write_all<stored::Tensor>(program.outputs);
    const auto layers = write_all<stored::Layer>(program.layers);
    return stored::CreateProgram(builder_, kProgramFormatVersion, isa::kVersion, target, constants,
                                 program.scratch_bytes, program.input_bytes, program.output_bytes,
                                 steps, inputs, outputs, layers, program.host_macs);
  }

 private:
  template <typename Table, typename T>
  Offset<flatbuffers::Vector<Offset<Table>>> write_all(const std::vector<T>& items) {
    std::vector<Offset<Table>> offsets;
    offsets.reserve(items.size());
    for (const T& item : items) offsets.push_back(write(item));
    return builder_.CreateVector(offsets);
  }

  Offset<stored::Target> write(const Target& target) {
    const Hardware& h = target.hardware;
    return stored::CreateTargetDirect(
        builder_, target.name.c_str(), h.rows, h.columns, h.bus_bytes, h.max_burst,
        h.scratchpad_bytes, h.bank_bytes, h.accumulator_depth, h.weight_buffer_bytes, h.line_taps,
        h.lines, h.on_chip_kib, h.pack_dsp, h.identity(), target.memory.bytes_per_cycle,
        target.memory.latency_cycles, target.clock_mhz, target.part.c_str(), h.wide_lanes);
  }

  Offset<stored::Tensor> write(const ProgramTensor& tensor) {
    const auto& [scales, zero_points, axis] = tensor.quantization;
    const auto if_any = [](const std::vector<float>& list) {
      return list.empty() ? nullptr : &list;
    };
    return stored::CreateTensorDirect(
        builder_, tensor.name.c_str(), tensor.signature_name.c_str(), tensor.model_index,
        static_cast<uint8_t>(tensor.type), &tensor.shape, &scales, &zero_points, axis,
        static_cast<uint8_t>(tensor.region), tensor.offset, if_any(tensor.normalization.mean),
        if_any(tensor.normalization.deviation));
  }

  Offset<stored::Probe> write(const Probe& probe) {
    std::vector<stored::ProbeLoop> loops;
    loops.reserve(probe.loops.size());
    for (const Probe::Loop& loop : probe.loops) {
      loops.emplace_back(loop.count, loop.tensor_stride, loop.scratchpad_stride);
    }
    return stored::CreateProbeDirect(builder_, probe.model_index, static_cast<uint8_t>(probe.type),
                                     &probe.shape, probe.instruction, probe.address, probe.offset,
                                     &loops);
  }

  Offset<stored::Segment> write(const Segment& segment) {
    const stored::ByteRange weights(segment.weights.start, segment.weights.end);
    const stored::ByteRange transfers(segment.transfers.start, segment.transfers.end);
    const stored::ByteRange computes(segment.computes.start, segment.computes.end);
    const auto layers = builder_.CreateVector(segment.compute_layers);
    const auto probes = write_all<stored::Probe>(segment.probes);
    return stored::CreateSegment(builder_, &weights, &transfers, &computes, layers, probes);
  }

  Offset<stored::HostStep> write(const HostStep& step) {
    const auto graph = builder_.CreateVector(serialize_graph(step.graph));
    const auto inputs = write_all<stored::Tensor>(step.inputs);
    const auto outputs = write_all<stored::Tensor>(step.outputs);
    return stored::CreateHostStep(builder_, graph, inputs, outputs);
  }

  Offset<stored::Step> write(const Step& step) {
    if (const auto* segment = std::get_if<Segment>(&step)) {
      return stored::CreateStep(builder_, write(*segment));
    }
    return stored::CreateStep(builder_, {}, write(std::get<HostStep>(step)));
  }

  Offset<stored::ModelOperator> write(const ModelOperator& op) {
    return stored::CreateModelOperatorDirect(builder_, op.index, op.name.c_str());
  }

  Offset<stored::Layer> write(const LayerInfo& layer) {
    const auto name = builder_.CreateString(layer.name);
    const auto operators = write_all<stored::ModelOperator>(layer.operators);
    const auto mapping = builder_.CreateString(layer.mapping);
    const auto shape = builder_.CreateVector(layer.output_shape);
    return stored::CreateLayer(builder_, name, operators, mapping, shape, layer.macs);
  }

  flatbuffers::FlatBufferBuilder& builder_;
};

class Reader {
 public:
  explicit Reader(size_t buffer_bytes) : budget_(buffer_bytes) {}

  Program read(const stored::Program& source) {
    return {read(*source.target()),
            copy(source.constants()),
            source.scratch_bytes(),
            source.input_bytes(),
            source.output_bytes(),
            read_all<Step>(source.steps()),
            read_all<ProgramTensor>(source.inputs()),
            read_all<ProgramTensor>(source.outputs()),
            read_all<LayerInfo>(source.layers()),
            source.host_macs()};
  }

 private:
  // Tables that share one vector must not multiply its size.
  void spend(size_t bytes) {
    if (bytes > budget_) fail("invalid-program", "the program holds more than its size allows");
    budget_ -= bytes;
  }

  template <typename T>
  std::vector<T> copy(const flatbuffers::Vector<T>* source) {
    if (source == nullptr) return {};
    spend(source->size() * sizeof(T));
    return {source->data(), source->data() + source->size()};
  }

  std::string text(const flatbuffers::String* source) {
    const std::vector<char> letters = copy<char>(source);
    return {letters.begin(), letters.end()};
  }

  template <typename T, typename Element>
  std::vector<T> read_all(const flatbuffers::Vector<Element>* source) {
    std::vector<T> items;
    if (source == nullptr) return items;
    spend(source->size() * sizeof(flatbuffers::uoffset_t));
    items.reserve(source->size());
    for (const auto* item : *source) items.push_back(read(*item));
    return items;
  }

  Target read(const stored::Target& s) {
    return {text(s.name()),
            {s.rows(), s.columns(), s.bus_bytes(), s.max_burst(), s.scratchpad_bytes(),
             s.bank_bytes(), s.accumulator_depth(), s.weight_buffer_bytes(), s.line_taps(),
             s.lines(), s.on_chip_kib(), s.pack_dsp(), s.wide_lanes()},
            {s.bytes_per_cycle(), s.latency_cycles()},
            s.clock_mhz(),
            text(s.part())};
  }

  ProgramTensor read(const stored::Tensor& source) {
    return {text(source.name()),
            text(source.signature_name()),
            source.model_index(),
            static_cast<DataType>(source.type()),
            copy(source.shape()),
            {copy(source.scales()), copy(source.zero_points()), source.quantized_axis()},
            static_cast<isa::Region>(source.region()),
            source.offset(),
            {copy(source.pixel_mean()), copy(source.pixel_deviation())}};
  }

  static ByteRange read(const stored::ByteRange& source) { return {source.start(), source.end()}; }

  static Probe::Loop read(const stored::ProbeLoop& source) {
    return {source.count(), source.tensor_stride(), source.scratchpad_stride()};
  }

  Probe read(const stored::Probe& source) {
    return {source.model_index(),
            static_cast<DataType>(source.type()),
            copy(source.shape()),
            source.instruction(),
            source.address(),
            source.offset(),
            read_all<Probe::Loop>(source.loops())};
  }

  Step read(const stored::Step& source) {
    if (const stored::Segment* segment = source.segment()) {
      return Segment{read(*segment->weights()), read(*segment->transfers()),
                     read(*segment->computes()), copy(segment->compute_layers()),
                     read_all<Probe>(segment->probes())};
    }
    const stored::HostStep* host = source.host();
    if (host == nullptr) fail("invalid-program", "the program has a step of an unknown kind");
    return HostStep{deserialize_graph(copy(host->graph())), read_all<ProgramTensor>(host->inputs()),
                    read_all<ProgramTensor>(host->outputs())};
  }

  ModelOperator read(const stored::ModelOperator& source) {
    return {source.index(), text(source.name())};
  }

  LayerInfo read(const stored::Layer& source) {
    return {text(source.name()), read_all<ModelOperator>(source.operators()),
            text(source.mapping()), copy(source.output_shape()), source.macs()};
  }

  size_t budget_;
};

}  // namespace

Offset<stored::Program> write_tables(flatbuffers::FlatBufferBuilder& builder,
                                     const Program& program) {
  return Writer(builder).write(program);
}

Program read_tables(const stored::Program& tables, size_t buffer_bytes) {
  return Reader(buffer_bytes).read(tables);
}

}  // namespace systolix
