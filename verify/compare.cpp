#include "verify/compare.h"

#include <algorithm>
#include <cstring>

#include "core/support/error.h"
#include "kernels/elements.h"
#include "verify/spans.h"

namespace systolix {
namespace {

ModelOperator model_operator(const Operator& op) {
  return {op.origin, std::string(name_of(op.kind))};
}

double element_of(DataType type, std::span<const uint8_t> bytes, int64_t index) {
  return with_element_type(type, [&](auto element) {
    std::memcpy(&element, &bytes[index * sizeof(element)], sizeof(element));
    return static_cast<double>(element);
  });
}

Shape coordinates_of(int64_t index, const Shape& shape) {
  Shape coordinates(shape.size());
  for (size_t axis = shape.size(); axis-- > 0; index /= shape[axis]) {
    coordinates[axis] = static_cast<int32_t>(index % shape[axis]);
  }
  return coordinates;
}

void check_fits(const Graph& graph, TensorId id, DataType type, const Shape& shape) {
  SYSTOLIX_CHECK(
      type == graph.tensors[id].type && element_count(shape) == graph.tensors[id].elements(),
      "the program's tensor {} has another type or size than the model's", id);
}

Mismatch mismatch_at(const Graph& graph, const Band& expected, std::span<const uint8_t> actual,
                     int64_t index) {
  const Tensor& tensor = graph.tensors[expected.tensor];
  const int64_t byte = expected.offset + index * size_of(tensor.type);
  Mismatch mismatch{.producer = std::nullopt,
                    .tensor = expected.tensor,
                    .tensor_name = tensor.name,
                    .element = coordinates_of(byte / size_of(tensor.type), tensor.shape),
                    .byte = byte,
                    .expected = element_of(tensor.type, expected.bytes, index),
                    .actual = element_of(tensor.type, actual, index),
                    .wrong_elements = 0,
                    .elements = tensor.elements()};
  if (const std::optional<int> producer = find_uses(graph)[expected.tensor].producer) {
    mismatch.producer = model_operator(graph.operators[*producer]);
  }
  return mismatch;
}

// Counts a band's wrong elements into `mismatch`, which the first one begins.
void count_wrong_elements(const Graph& graph, const Band& expected, std::span<const uint8_t> actual,
                          std::optional<Mismatch>& mismatch) {
  if (std::ranges::equal(actual, expected.bytes)) return;
  const int size = size_of(graph.tensors[expected.tensor].type);
  int64_t last = -1;
  for (int64_t at = 0; at < std::ssize(actual); ++at) {
    if (actual[at] == expected.bytes[at] || at / size == last) continue;
    last = at / size;
    if (!mismatch) mismatch = mismatch_at(graph, expected, actual, last);
    ++mismatch->wrong_elements;
  }
}

// What `scratchpad` has for each of the probe's bytes, in the probe's order.
template <typename T>
std::vector<T> gather(const Probe& probe, std::span<const T> scratchpad) {
  size_t count = 1;
  for (const Probe::Loop& loop : probe.loops) count *= loop.count;
  std::vector<T> items;
  items.reserve(count);
  for_each_span(probe, [&](int64_t /*offset*/, int64_t address, int64_t length) {
    items.insert(items.end(), scratchpad.begin() + address, scratchpad.begin() + address + length);
  });
  return items;
}

// The probe that finds the same piece in what `gather` returns, in place of the scratchpad.
Probe within_gathered(Probe probe) {
  probe.address = 0;
  int32_t stride = 1;
  for (size_t i = probe.loops.size(); i-- > 0;) {
    probe.loops[i].scratchpad_stride = stride;
    stride *= probe.loops[i].count;
  }
  return probe;
}

Writer writer_of(const Program& program, const Recording& recording, const Probe& probe,
                 std::optional<int64_t> cycle) {
  const std::vector<const Segment*> segments = program.segments();
  const auto has_probe = [&](const Segment* each) {
    return std::ranges::find(each->probes, probe) != each->probes.end();
  };
  const auto segment =
      static_cast<int>(std::ranges::find_if(segments, has_probe) - segments.begin());
  if (!cycle) return {segment, probe.instruction, std::nullopt};
  // Instructions write in order, and each one finishes with its last write.
  const std::vector<int64_t>& finishes = recording.segments.at(segment).finishes;
  const auto instruction = std::ranges::lower_bound(finishes, *cycle) - finishes.begin();
  return {segment, static_cast<int>(instruction), cycle};
}

}  // namespace

Comparer::Comparer(const Expectation& expectation) : expectation_(expectation) {
  for (int position = 0; const Operator& op : expectation.graph().operators) {
    for (const TensorId id : op.outputs) results_[id].position = position++;
  }
}

void Comparer::see_piece(const Piece& piece) {
  if (!is_evidence(piece)) return;
  if (!spool_) spool_.emplace();
  const Interval extent = extent_of(piece.probe);
  WrongPiece& wrong = wrong_pieces_.emplace_back(
      WrongPiece{piece.probe, extent, spool_->put(gather(piece.probe, piece.scratchpad)), {}, {}});
  // Cycles take eight times the room of their bytes, and only the first wrong byte's is wanted.
  first_wrong_byte_by_ = std::min(first_wrong_byte_by_, extent.end - 1);
  if (!piece.write_cycles.empty() && extent.begin <= first_wrong_byte_by_) {
    wrong.write_cycles = gather(piece.probe, piece.write_cycles);
  }
}

void Comparer::see_whole(TensorId id, const Value& value) {
  const Probe probe = probe_of_whole(id, value.type, value.shape);
  if (!is_evidence({probe, value.bytes.as<uint8_t>()})) return;
  wrong_pieces_.push_back({probe, extent_of(probe), std::nullopt, value.bytes, {}});
}

bool Comparer::is_evidence(const Piece& piece) {
  const TensorId id = piece.probe.model_index;
  const auto result = results_.find(id);
  if (result == results_.end()) return false;
  check_fits(expectation_.graph(), id, piece.probe.type, piece.probe.shape);
  result->second.is_seen = true;

  const int position = result->second.position;
  if (position > first_wrong_position_ || expectation_.matches(piece)) return false;
  if (position < first_wrong_position_) {
    first_wrong_position_ = position;
    first_wrong_byte_by_ = std::numeric_limits<int64_t>::max();
    wrong_pieces_.clear();
    spool_.reset();
  }
  return true;
}

Verdict Comparer::judge(const Program& program, const Execution& execution) const {
  const Graph& graph = expectation_.graph();
  Verdict verdict;
  Comparison& comparison = verdict.comparison;
  for (const Operator& op : graph.operators) {
    for (const TensorId id : op.outputs) {
      if (results_.at(id).is_seen) {
        ++comparison.compared;
      } else {
        comparison.unseen.push_back(model_operator(op));
      }
    }
  }

  if (!wrong_pieces_.empty()) examine(program, execution.recording, verdict);
  // The outputs are judged as the user gets them, whatever the program says of its tensors.
  SYSTOLIX_CHECK(execution.outputs.size() == graph.outputs.size());
  for (size_t k = 0; k < graph.outputs.size() && !comparison.mismatch; ++k) {
    const TensorId id = graph.outputs[k].tensor;
    const Value& output = execution.outputs[k];
    check_fits(graph, id, output.type, output.shape);
    count_wrong_elements(graph, {id, 0, expectation_.outputs()[k].bytes.as<uint8_t>()},
                         output.bytes.as<uint8_t>(), comparison.mismatch);
  }
  return verdict;
}

template <typename Visit>
void Comparer::for_each_wrong_byte(const WrongPiece& piece, const Band& expected,
                                   const Visit& visit) const {
  if (!piece.extent.overlaps(expected.interval())) return;
  const Bytes bytes = piece.in_spool ? Bytes(spool_->get(*piece.in_spool)) : piece.whole;
  const auto compare = [&](int64_t offset, int64_t index, int64_t length) {
    for (const int64_t end = offset + length; offset < end; ++offset, ++index) {
      const uint8_t byte = bytes.data()[index];
      if (byte != expected.bytes[offset - expected.offset]) visit(offset, index, byte);
    }
  };
  for_each_span_within(expected.interval(), within_gathered(piece.probe), compare);
}

void Comparer::examine(const Program& program, const Recording& recording, Verdict& verdict) const {
  const Graph& graph = expectation_.graph();
  const TensorId id = wrong_pieces_.front().probe.model_index;
  std::optional<Mismatch>& mismatch = verdict.comparison.mismatch;
  expectation_.recompute(id, [&](const Band& expected) {
    std::vector<uint8_t> actual(expected.bytes.begin(), expected.bytes.end());
    for (const WrongPiece& piece : wrong_pieces_) {
      for_each_wrong_byte(piece, expected, [&](int64_t offset, int64_t /*index*/, uint8_t byte) {
        actual[offset - expected.offset] = byte;
      });
    }
    count_wrong_elements(graph, expected, actual, mismatch);
    if (!mismatch || mismatch->byte < expected.offset) return;
    const auto element =
        expected.bytes.subspan(mismatch->byte - expected.offset, size_of(graph.tensors[id].type));
    verdict.writer = find_writer(program, recording, {id, mismatch->byte, element});
  });
  if (!mismatch) fail_internal("the reference gave two results for tensor {}", id);
}

std::optional<Writer> Comparer::find_writer(const Program& program, const Recording& recording,
                                            const Band& element) const {
  for (const WrongPiece& piece : wrong_pieces_) {
    if (!piece.in_spool) continue;
    std::optional<int64_t> found;
    for_each_wrong_byte(piece, element, [&](int64_t, int64_t index, uint8_t) { found = index; });
    if (!found) continue;
    const auto& cycles = piece.write_cycles;
    return writer_of(program, recording, piece.probe,
                     cycles.empty() ? std::nullopt : std::optional(cycles[*found]));
  }
  return std::nullopt;
}

}  // namespace systolix
