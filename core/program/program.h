// A compiled model: everything that an engine or a board needs. core/program/program_file.h stores
// it.
#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "core/ir/graph.h"
#include "core/isa/streams.h"
#include "core/isa/target.h"

namespace systolix {

constexpr TensorId kNoModelTensor = -1;

// A tensor in external memory, dense in its own layout.
struct ProgramTensor {
  std::string name;
  std::string signature_name;             // empty if the model gives none
  TensorId model_index = kNoModelTensor;  // of the model's tensor that has the same contents
  DataType type = DataType::kInt8;
  Shape shape;
  Quantization quantization;
  isa::Region region = isa::Region::kScratch;
  int64_t offset = 0;
  Normalization normalization = {};  // of an input, if the model gives one

  int64_t byte_size() const { return element_count(shape) * size_of(type); }
  bool operator==(const ProgramTensor&) const = default;
};

// Bytes of the constants region.
struct ByteRange {
  uint32_t start = 0;
  uint32_t end = 0;

  uint32_t size() const { return end - start; }
  bool operator==(const ByteRange&) const = default;
};

// Where a piece of one of the model's tensors passes through the scratchpad. Probes only serve
// dumps and verification; the hardware never sees them.
struct Probe {
  struct Loop {
    int32_t count = 1;
    int32_t tensor_stride = 0;  // in bytes, as are the rest
    int32_t scratchpad_stride = 0;

    bool operator==(const Loop&) const = default;
  };

  TensorId model_index = 0;
  DataType type = DataType::kInt8;
  Shape shape;              // of the whole tensor
  int32_t instruction = 0;  // the piece is whole once this compute instruction has finished
  int32_t address = 0;      // of its first byte in the scratchpad
  int32_t offset = 0;       // of that byte in the tensor
  std::vector<Loop> loops;  // over single bytes, outermost first; at most kMaxRank

  bool operator==(const Probe&) const = default;
};

// One run of the accelerator, from the start command to the interrupt.
struct Segment {
  ByteRange weights;
  ByteRange transfers;
  ByteRange computes;
  std::vector<int32_t> compute_layers;  // for each compute instruction, an index into the layers
  std::vector<Probe> probes;

  bool operator==(const Segment&) const = default;
};

// Operators that the host evaluates between segments. The tensors are parallel to the graph's
// ports.
struct HostStep {
  Graph graph;
  std::vector<ProgramTensor> inputs;
  std::vector<ProgramTensor> outputs;
};

using Step = std::variant<Segment, HostStep>;

// An operator of the model's first subgraph.
struct ModelOperator {
  int32_t index = 0;
  std::string name;  // TFLite's

  bool operator==(const ModelOperator&) const = default;
};

// A line of reports: operators that the accelerator runs as one.
struct LayerInfo {
  std::string name;
  std::vector<ModelOperator> operators;
  std::string mapping;  // how it is laid onto the hardware, in a few words
  Shape output_shape;
  int64_t macs = 0;

  bool operator==(const LayerInfo&) const = default;
};

struct Program {
  Target target;

  // Each region's size is a multiple of the bus width.
  std::vector<uint8_t> constants;  // instruction streams, packed weights and constant tensors
  int64_t scratch_bytes = 0;
  int64_t input_bytes = 0;
  int64_t output_bytes = 0;

  std::vector<Step> steps;
  std::vector<ProgramTensor> inputs;  // in the model's order
  std::vector<ProgramTensor> outputs;
  std::vector<LayerInfo> layers;
  int64_t host_macs = 0;  // of the convolutions and matrix products in host steps

  int64_t region_bytes(isa::Region region) const;
  std::vector<const Segment*> segments() const;
  int64_t macs() const;                             // on the accelerator
  std::vector<std::string> host_operators() const;  // a TFLite name for each
};

constexpr int kStreamAlignment = 64;
constexpr size_t align_to_stream(size_t offset) {
  return (offset + kStreamAlignment - 1) / kStreamAlignment * kStreamAlignment;
}

// Encodes the streams at the end of `constants`, whose size becomes a multiple of kStreamAlignment.
// The segment has no probes, and every compute instruction in layer 0.
Segment append_streams(std::vector<uint8_t>& constants, const Streams& streams,
                       const Hardware& hardware);

// Code: "bad-instruction".
Streams decode_streams(std::span<const uint8_t> constants, const Segment& segment,
                       const Hardware& hardware);
inline Streams decode_streams(const Program& program, const Segment& segment) {
  return decode_streams(program.constants, segment, program.target.hardware);
}

// That every index, offset and size outside the instructions is in range, which the engines rely
// on. Code: "invalid-program".
void check_program(const Program& program);

}  // namespace systolix
