#include <algorithm>

#include "core/ir/graph_format.h"
#include "core/isa/text.h"
#include "core/program/assembly.h"
#include "core/program/assembly_records.h"

namespace systolix {
namespace {

class Disassembler {
 public:
  Disassembler(const Program& program, Listing listing)
      : program_(program), is_whole_(listing == Listing::kWhole) {}

  std::string run() && {
    if (!is_whole_) LineWriter(text_, "brief").end("no data, probes or host graphs");
    write("target", [&](LineWriter& line) { target_keys(line, program_.target); });
    write("program", [&](LineWriter& line) { program_keys(line, program_); });
    write_tensors("input", program_.inputs);
    write_tensors("output", program_.outputs);
    text_ += '\n';
    for (size_t i = 0; i < program_.layers.size(); ++i) write_layer(i);
    for (const Step& step : program_.steps) {
      text_ += '\n';
      std::visit([&](const auto& each) { write_step(each); }, step);
    }
    if (is_whole_) write_data_between_streams();
    return std::move(text_);
  }

 private:
  template <typename Keys>
  void write(std::string_view keyword, Keys keys, std::string_view comment = {}) {
    LineWriter line(text_, keyword);
    keys(line);
    line.end(comment);
  }

  void write_tensors(std::string_view keyword, const std::vector<ProgramTensor>& tensors) {
    for (const ProgramTensor& tensor : tensors) {
      write(keyword, [&](LineWriter& line) { tensor_keys(line, tensor); });
    }
  }

  void write_layer(size_t index) {
    const LayerInfo& layer = program_.layers[index];
    const auto keys = [&](LineWriter& line) { layer_keys(line, layer); };
    write("layer", keys, std::to_string(index));
    for (const ModelOperator& op : layer.operators) {
      write("  operator", [&](LineWriter& line) { operator_keys(line, op); });
    }
  }

  template <typename Instruction>
  void write_instruction(const std::vector<Instruction>& stream, size_t index) {
    LineWriter(text_, "  " + isa::to_text(stream[index])).end(std::to_string(index));
  }

  void write_step(const Segment& segment) {
    write("segment", [&](LineWriter& line) { line("at", segment.weights.start); });
    const auto [weights, transfers, computes] = decode_streams(program_, segment);
    for (size_t i = 0; i < weights.size(); ++i) write_instruction(weights, i);
    for (size_t i = 0; i < transfers.size(); ++i) write_instruction(transfers, i);
    for (size_t i = 0; i < computes.size(); ++i) {
      const int32_t layer = segment.compute_layers[i];
      if (i == 0 || layer != segment.compute_layers[i - 1]) {
        const auto keys = [&](LineWriter& line) { line("index", layer); };
        write("  in_layer", keys, program_.layers[layer].name);
      }
      write_instruction(computes, i);
    }
    if (!is_whole_) return;
    for (const Probe& probe : segment.probes) {
      std::vector<int32_t> loops;
      for (const auto& [count, tensor_stride, scratchpad_stride] : probe.loops) {
        loops.insert(loops.end(), {count, tensor_stride, scratchpad_stride});
      }
      write("  probe", [&](LineWriter& line) { probe_keys(line, probe, loops); });
    }
  }

  void write_step(const HostStep& step) {
    std::vector<std::string_view> names;
    names.reserve(step.graph.operators.size());
    for (const Operator& op : step.graph.operators) names.push_back(name_of(op.kind));
    const auto keys = [&](LineWriter& line) {
      if (is_whole_) line.hex("graph", serialize_graph(step.graph));
    };
    write("host", keys, fmt::to_string(fmt::join(names, ", ")));
    write_tensors("  host_input", step.inputs);
    write_tensors("  host_output", step.outputs);
  }

  void write_data_between_streams() {
    std::vector<ByteRange> streams;
    for (const Segment* segment : program_.segments()) {
      streams.insert(streams.end(), {segment->weights, segment->transfers, segment->computes});
    }
    std::sort(streams.begin(), streams.end(),
              [](ByteRange a, ByteRange b) { return a.start < b.start; });
    text_ += '\n';
    size_t start = 0;
    for (const ByteRange stream : streams) {
      write_data(start, stream.start);
      start = std::max(start, align_to_stream(stream.end));
    }
    write_data(start, program_.constants.size());
  }

  void write_data(size_t start, size_t end) {
    constexpr size_t kBytesInLine = 32;
    for (size_t at = start; at < end; at += kBytesInLine) {
      write("data", [&](LineWriter& line) {
        line("offset", at);
        line.hex("bytes", {&program_.constants[at], std::min(kBytesInLine, end - at)});
      });
    }
  }

  const Program& program_;
  bool is_whole_;
  std::string text_;
};

}  // namespace

std::string disassemble(const Program& program, Listing listing) {
  return Disassembler(program, listing).run();
}

}  // namespace systolix
