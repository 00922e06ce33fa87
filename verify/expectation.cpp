#include "verify/expectation.h"

#include "core/support/scramble.h"
#include "runtime/ports.h"
#include "verify/spans.h"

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

// A digest is a sum with a term for each byte and its offset in the tensor. So a piece's digest is
// the sum of its parts', however it is cut, and one wrong byte always changes it.
uint64_t digest_of(int64_t offset, std::span<const uint8_t> bytes) {
  uint64_t sum = 0;
  for (const uint8_t byte : bytes) sum += scrambled(static_cast<uint64_t>(offset++) << 8 | byte);
  return sum;
}

// A piece whose digest grows with each band that it meets.
struct Tally {
  Probe probe;
  Interval extent;
  uint64_t& digest;

  void add(const Band& band) const {
    if (!extent.overlaps(band.interval())) return;
    for_each_span_within(band.interval(), probe, [&](int64_t offset, int64_t, int64_t length) {
      digest += digest_of(offset, band.bytes.subspan(offset - band.offset, length));
    });
  }
};

}  // namespace

Probe probe_of_whole(TensorId id, DataType type, const Shape& shape) {
  return {.model_index = id,
          .type = type,
          .shape = shape,
          .loops = {{static_cast<int32_t>(element_count(shape) * size_of(type)), 1, 1}}};
}

Expectation::Expectation(const Graph& graph, const Program& program, std::span<const Value> inputs,
                         int64_t band_bytes)
    : graph_(graph),
      inputs_(as_sample(tensors_at(graph, graph.inputs), inputs)),
      band_bytes_(band_bytes) {
  std::map<TensorId, std::vector<Tally>> tallies;
  const auto expect = [&](const Probe& probe) {
    const auto [entry, is_new] = digests_.try_emplace(place_of(probe), 0);
    if (!is_new) return;
    tallies[probe.model_index].push_back({within_tensor(probe), extent_of(probe), entry->second});
  };
  for (const Operator& op : graph.operators) {
    for (const TensorId id : op.outputs) {
      expect(probe_of_whole(id, graph.tensors[id].type, graph.tensors[id].shape));
    }
  }
  for (const Segment* segment : program.segments()) {
    for (const Probe& probe : segment->probes) expect(probe);
  }
  const auto add_band = [&](const Band& band) {
    for (const Tally& tally : tallies[band.tensor]) tally.add(band);
  };
  outputs_ = evaluate_in_bands(graph, inputs_, add_band, band_bytes);
}

bool Expectation::matches(const Piece& piece) const {
  uint64_t digest = 0;
  for_each_span(piece.probe, [&](int64_t offset, int64_t address, int64_t length) {
    digest += digest_of(offset, piece.scratchpad.subspan(address, length));
  });
  return digest == digests_.at(place_of(piece.probe));
}

void Expectation::recompute(TensorId id, const BandObserver& observe) const {
  const auto observe_wanted = [&](const Band& band) {
    if (band.tensor == id) observe(band);
  };
  evaluate_in_bands(graph_, inputs_, observe_wanted, band_bytes_);
}

}  // namespace systolix
