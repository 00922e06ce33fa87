#include "core/program/program.h"

#include "core/isa/codec.h"
#include "core/support/error.h"
#include "core/support/file.h"

namespace systolix {
namespace {

template <typename Instruction>
ByteRange append_stream(std::vector<uint8_t>& constants, const std::vector<Instruction>& stream,
                        const Hardware& hardware) {
  const size_t slot = hardware.slot_bytes(Instruction::kBytes);
  const size_t start = align_to_stream(constants.size());
  const size_t end = start + stream.size() * slot;
  if (end > kMaxFileBytes) fail("program-too-large", "the program would be larger than 2 GiB");
  constants.resize(align_to_stream(end));
  for (size_t i = 0; i < stream.size(); ++i) {
    isa::encode(stream[i], std::span(constants).subspan(start + i * slot, slot));
  }
  return {static_cast<uint32_t>(start), static_cast<uint32_t>(end)};
}

template <typename Instruction>
std::vector<Instruction> decode_stream(std::span<const uint8_t> constants, ByteRange range,
                                       const Hardware& hardware) {
  SYSTOLIX_CHECK(range.start <= range.end && range.end <= constants.size());
  const size_t slot = hardware.slot_bytes(Instruction::kBytes);
  std::vector<Instruction> stream;
  stream.reserve(range.size() / slot);
  try {
    for (size_t at = range.start; at + slot <= range.end; at += slot) {
      stream.push_back(isa::decode<Instruction>(constants.subspan(at, slot)));
    }
  } catch (const UserError& error) {
    fail(error.code(), "{} (instruction {} of its stream)", error.what(), stream.size());
  }
  return stream;
}

}  // namespace

int64_t Program::region_bytes(isa::Region region) const {
  const std::array<int64_t, 4> sizes{std::ssize(constants), scratch_bytes, input_bytes,
                                     output_bytes};
  return sizes.at(static_cast<size_t>(region));
}

std::vector<const Segment*> Program::segments() const {
  std::vector<const Segment*> result;
  for (const Step& step : steps) {
    if (const auto* segment = std::get_if<Segment>(&step)) result.push_back(segment);
  }
  return result;
}

int64_t Program::macs() const {
  int64_t total = 0;
  for (const LayerInfo& layer : layers) total += layer.macs;
  return total;
}

std::vector<std::string> Program::host_operators() const {
  std::vector<std::string> names;
  for (const Step& step : steps) {
    const auto* host = std::get_if<HostStep>(&step);
    if (host == nullptr) continue;
    for (const Operator& op : host->graph.operators) names.emplace_back(name_of(op.kind));
  }
  return names;
}

Segment append_streams(std::vector<uint8_t>& constants, const Streams& streams,
                       const Hardware& hardware) {
  Segment segment;
  segment.weights = append_stream(constants, streams.weights, hardware);
  segment.transfers = append_stream(constants, streams.transfers, hardware);
  segment.computes = append_stream(constants, streams.computes, hardware);
  segment.compute_layers.resize(streams.computes.size());
  return segment;
}

Streams decode_streams(std::span<const uint8_t> constants, const Segment& segment,
                       const Hardware& hardware) {
  return {decode_stream<isa::WeightFetch>(constants, segment.weights, hardware),
          decode_stream<isa::Transfer>(constants, segment.transfers, hardware),
          decode_stream<isa::Compute>(constants, segment.computes, hardware)};
}

}  // namespace systolix
