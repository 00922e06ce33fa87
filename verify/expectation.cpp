#include "verify/expectation.h"

#include <algorithm>
#include <string>

#include "runtime/reference.h"

namespace systolix {
namespace {

// The numbers that say which bytes of which tensor a probe shows, and in what order.
std::vector<int32_t> place_of(const Probe& probe) {
  std::vector<int32_t> place{probe.model_index, probe.offset};
  for (const Probe::Loop& loop : probe.loops) {
    place.insert(place.end(), {loop.count, loop.tensor_stride});
  }
  return place;
}

// The probe that finds the same piece in the whole tensor, in place of the scratchpad.
Probe within_tensor(Probe probe) {
  probe.address = probe.offset;
  for (Probe::Loop& loop : probe.loops) loop.scratchpad_stride = loop.tensor_stride;
  return probe;
}

// Hashes in blocks of a fixed size, so that the result does not depend on how the bytes lie, and a
// large piece needs no large copy. Each block begins with the digest of those before it.
size_t digest_of(const Piece& piece) {
  constexpr int64_t kBlockBytes = 1 << 16;
  const auto* source = reinterpret_cast<const char*>(piece.scratchpad.data());
  const std::hash<std::string> hash;
  std::string block;
  for_each_span(piece.probe, [&](int64_t /*offset*/, int64_t address, int64_t length) {
    for (const int64_t end = address + length; address < end;) {
      const int64_t taken = std::min(end - address, kBlockBytes - std::ssize(block));
      block.append(source + address, taken);
      address += taken;
      if (std::ssize(block) == kBlockBytes) block = std::to_string(hash(block));
    }
  });
  return hash(block);
}

}  // namespace

Probe probe_of_whole(TensorId id, const Value& value) {
  return {.model_index = id,
          .type = value.type,
          .shape = value.shape,
          .loops = {{static_cast<int32_t>(value.bytes.size()), 1, 1}}};
}

Expectation::Expectation(const Graph& graph, const Program& program, std::span<const Value> inputs)
    : graph_(graph), inputs_(inputs) {
  std::map<TensorId, std::vector<const Probe*>> probes;
  for (const Segment* segment : program.segments()) {
    for (const Probe& probe : segment->probes) probes[probe.model_index].push_back(&probe);
  }
  outputs_ = run_reference(graph, inputs, [&](const Operator&, TensorId id, const Value& value) {
    const auto expect = [&](const Probe& probe) {
      // A probe of a larger tensor, as in another model's program, would read beyond this one.
      if (element_count(probe.shape) * size_of(probe.type) > std::ssize(value.bytes)) return;
      digests_[place_of(probe)] = digest_of({within_tensor(probe), value.bytes.as<uint8_t>()});
    };
    expect(probe_of_whole(id, value));
    for (const Probe* probe : probes[id]) expect(*probe);
  });
}

bool Expectation::matches(const Piece& piece) const {
  return digest_of(piece) == digests_.at(place_of(piece.probe));
}

Value Expectation::recompute(TensorId id) const {
  Value result;
  run_reference(graph_, inputs_, [&](const Operator&, TensorId computed, const Value& value) {
    if (computed == id) result = value;
  });
  return result;
}

}  // namespace systolix
