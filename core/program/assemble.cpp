#include <algorithm>

#include "core/ir/graph_format.h"
#include "core/isa/target_file.h"
#include "core/isa/text.h"
#include "core/program/assembly.h"
#include "core/program/assembly_records.h"
#include "core/support/error.h"
#include "core/support/text.h"

namespace systolix {
namespace {

constexpr int64_t kMaxOffset = int64_t{1} << 30;

// A segment whose streams have no place in the constants yet.
struct OpenSegment {
  size_t step = 0;
  int64_t at = -1;  // where they should go, if there is room
  Streams streams;
  int32_t layer = 0;
};

class Assembler {
 public:
  explicit Assembler(const Target& target) { program_.target = target; }

  void read(LineReader& line) {
    using Read = void (Assembler::*)(LineReader&);
    static constexpr std::pair<std::string_view, Read> kKeywords[] = {
        {"target", &Assembler::read_target},
        {"program", &Assembler::read_program},
        {"input", &Assembler::read_tensor},
        {"output", &Assembler::read_tensor},
        {"layer", &Assembler::read_layer},
        {"operator", &Assembler::read_operator},
        {"segment", &Assembler::read_segment},
        {isa::WeightFetch::kName, &Assembler::read_weight_fetch},
        {isa::Transfer::kName, &Assembler::read_transfer},
        {isa::Compute::kName, &Assembler::read_compute},
        {"in_layer", &Assembler::read_in_layer},
        {"probe", &Assembler::read_probe},
        {"host", &Assembler::read_host},
        {"host_input", &Assembler::read_host_tensor},
        {"host_output", &Assembler::read_host_tensor},
        {"data", &Assembler::read_data},
    };
    if (line.keyword().empty()) return;
    if (line.keyword() == "brief") {
      fail("bad-assembly", "a brief listing lacks the weights; disassemble the program in full");
    }
    std::vector<std::string_view> keywords;
    for (const auto& [keyword, read_rest] : kKeywords) {
      if (keyword == line.keyword()) {
        (this->*read_rest)(line);
        return line.end();
      }
      keywords.push_back(keyword);
    }
    fail("bad-assembly", "unknown keyword '{}'; the keywords are {}", line.keyword(),
         fmt::join(keywords, ", "));
  }

  Program finish() && {
    if (program_.steps.empty() && program_.outputs.empty()) {
      fail("bad-assembly", "the text has no segment and no output");
    }
    for (const OpenSegment& open : segments_) place(open);
    program_.constants.resize(align_to_stream(program_.constants.size()));
    if (program_.layers.empty() && !segments_.empty()) program_.layers.emplace_back();
    check_program(program_);
    return std::move(program_);
  }

 private:
  template <typename T>
  T& current_step(const LineReader& line, std::string_view opener) {
    T* step = program_.steps.empty() ? nullptr : std::get_if<T>(&program_.steps.back());
    if (step == nullptr) fail("bad-assembly", "{} belongs under a {} line", line.keyword(), opener);
    return *step;
  }

  OpenSegment& open_segment(const LineReader& line) {
    current_step<Segment>(line, "segment");
    return segments_.back();
  }

  static void only_once(const LineReader& line, bool& seen) {
    if (std::exchange(seen, true)) fail("bad-assembly", "{} is given twice", line.keyword());
  }

  void read_target(LineReader& line) {
    only_once(line, has_target_);
    program_.target = {};
    target_keys(line, program_.target);
    line.end();
    check_target(program_.target);
  }

  void read_program(LineReader& line) {
    only_once(line, has_program_);
    program_keys(line, program_);
  }

  void read_tensor(LineReader& line) {
    const bool is_input = line.keyword() == "input";
    ProgramTensor& tensor = (is_input ? program_.inputs : program_.outputs).emplace_back();
    tensor.region = is_input ? isa::Region::kInputs : isa::Region::kOutputs;
    tensor_keys(line, tensor);
  }

  void read_layer(LineReader& line) { layer_keys(line, program_.layers.emplace_back()); }

  void read_operator(LineReader& line) {
    if (program_.layers.empty()) fail("bad-assembly", "operator belongs under a layer line");
    operator_keys(line, program_.layers.back().operators.emplace_back());
  }

  void read_segment(LineReader& line) {
    OpenSegment& open = segments_.emplace_back();
    open.step = program_.steps.size();
    program_.steps.emplace_back(Segment{});
    line("at", open.at, 0, kMaxOffset);
  }

  void read_weight_fetch(LineReader& line) {
    open_segment(line).streams.weights.push_back(isa::parse_instruction<isa::WeightFetch>(line));
  }

  void read_transfer(LineReader& line) {
    open_segment(line).streams.transfers.push_back(isa::parse_instruction<isa::Transfer>(line));
  }

  void read_compute(LineReader& line) {
    OpenSegment& open = open_segment(line);
    open.streams.computes.push_back(isa::parse_instruction<isa::Compute>(line));
    current_step<Segment>(line, "segment").compute_layers.push_back(open.layer);
  }

  void read_in_layer(LineReader& line) { line("index", open_segment(line).layer); }

  void read_probe(LineReader& line) {
    Probe& probe = current_step<Segment>(line, "segment").probes.emplace_back();
    std::vector<int32_t> loops;
    probe_keys(line, probe, loops);
    if (loops.size() % 3 != 0) fail("bad-assembly", "loops needs three numbers for each loop");
    for (size_t i = 0; i < loops.size(); i += 3) {
      probe.loops.push_back({loops[i], loops[i + 1], loops[i + 2]});
    }
  }

  void read_host(LineReader& line) {
    program_.steps.emplace_back(HostStep{deserialize_graph(line.hex("graph")), {}, {}});
  }

  void read_host_tensor(LineReader& line) {
    auto& step = current_step<HostStep>(line, "host");
    tensor_keys(line, (line.keyword() == "host_input" ? step.inputs : step.outputs).emplace_back());
  }

  void read_data(LineReader& line) {
    size_t offset = program_.constants.size();
    line("offset", offset, std::ssize(program_.constants), kMaxOffset);
    put(offset, line.hex("bytes"));
  }

  void put(size_t offset, std::span<const uint8_t> bytes) {
    const size_t end = offset + bytes.size();
    program_.constants.resize(std::max(program_.constants.size(), end));
    std::copy(bytes.begin(), bytes.end(), program_.constants.data() + offset);
    if (used_.empty() || used_.back().second != offset) used_.emplace_back(offset, offset);
    used_.back().second = end;
  }

  void place(const OpenSegment& open) {
    std::vector<uint8_t> bytes;
    const Segment encoded = append_streams(bytes, open.streams, program_.target.hardware);
    const auto wanted = static_cast<size_t>(open.at);
    const bool has_room = open.at >= 0 && open.at % kStreamAlignment == 0 &&
                          std::all_of(used_.begin(), used_.end(), [&](const auto& range) {
                            return range.second <= wanted || wanted + bytes.size() <= range.first;
                          });
    const size_t at = has_room ? wanted : align_to_stream(program_.constants.size());
    put(at, bytes);
    auto& segment = std::get<Segment>(program_.steps[open.step]);
    for (const auto stream : {&Segment::weights, &Segment::transfers, &Segment::computes}) {
      segment.*stream = {static_cast<uint32_t>(at + (encoded.*stream).start),
                         static_cast<uint32_t>(at + (encoded.*stream).end)};
    }
  }

  Program program_;
  std::vector<OpenSegment> segments_;
  std::vector<std::pair<size_t, size_t>> used_;  // ranges of the constants
  bool has_target_ = false;
  bool has_program_ = false;
};

}  // namespace

Program assemble(std::string_view text, const std::string& source, const Target& target) {
  Assembler assembler(target);
  for_each_line(text, source, "bad-assembly", [&](std::string_view line, int) {
    LineReader reader(line);
    assembler.read(reader);
  });
  try {
    return std::move(assembler).finish();
  } catch (const UserError& error) {
    fail(error.code(), "{}: {}", source, error.what());
  }
}

}  // namespace systolix
