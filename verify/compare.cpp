#include "verify/compare.h"

#include <algorithm>
#include <cstring>

#include "core/support/error.h"
#include "kernels/elements.h"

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

std::optional<Mismatch> find_mismatch(const Graph& graph, TensorId id, const Value& right,
                                      std::span<const uint8_t> actual) {
  const std::span<const uint8_t> expected = right.bytes.as<uint8_t>();
  if (std::ranges::equal(actual, expected)) return std::nullopt;
  const int size = size_of(right.type);
  int64_t first = -1;
  int64_t last = -1;
  int64_t wrong = 0;
  for (int64_t at = 0; at < std::ssize(actual); ++at) {
    if (actual[at] == expected[at] || at / size == last) continue;
    last = at / size;
    if (wrong++ == 0) first = last;
  }

  Mismatch mismatch{.producer = std::nullopt,
                    .tensor = id,
                    .tensor_name = graph.tensors[id].name,
                    .element = coordinates_of(first, right.shape),
                    .byte = first * size,
                    .expected = element_of(right.type, expected, first),
                    .actual = element_of(right.type, actual, first),
                    .wrong_elements = wrong,
                    .elements = element_count(right.shape)};
  if (const std::optional<int> producer = find_uses(graph)[id].producer) {
    mismatch.producer = model_operator(graph.operators[*producer]);
  }
  return mismatch;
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

// Calls visit(offset in the tensor, index in `bytes`) for each byte of a piece that is wrong.
template <typename Visit>
void for_each_wrong_byte(const Probe& probe, const Bytes& bytes, const Value& expected,
                         const Visit& visit) {
  int64_t index = 0;
  for_each_span(probe, [&](int64_t offset, int64_t /*address*/, int64_t length) {
    for (const int64_t end = offset + length; offset < end; ++offset, ++index) {
      if (bytes.data()[index] != expected.bytes.data()[offset]) visit(offset, index);
    }
  });
}

// The least and the greatest offset in the tensor that a probe shows.
std::pair<int64_t, int64_t> extent_of(const Probe& probe) {
  std::pair<int64_t, int64_t> extent{probe.offset, probe.offset};
  for (const Probe::Loop& loop : probe.loops) {
    const int64_t reach = int64_t{loop.count - 1} * loop.tensor_stride;
    (reach < 0 ? extent.first : extent.second) += reach;
  }
  return extent;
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
  WrongPiece& wrong = wrong_pieces_.emplace_back(
      WrongPiece{piece.probe, Bytes(gather(piece.probe, piece.scratchpad)), true, {}});
  // Cycles take eight times the room of their bytes, and only the first wrong byte's is wanted.
  const auto [least, greatest] = extent_of(piece.probe);
  first_wrong_byte_by_ = std::min(first_wrong_byte_by_, greatest);
  if (!piece.write_cycles.empty() && least <= first_wrong_byte_by_) {
    wrong.write_cycles = gather(piece.probe, piece.write_cycles);
  }
}

void Comparer::see_whole(TensorId id, const Value& value) {
  const Probe probe = probe_of_whole(id, value);
  if (!is_evidence({probe, value.bytes.as<uint8_t>()})) return;
  wrong_pieces_.push_back({probe, value.bytes, false, {}});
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

  if (!wrong_pieces_.empty()) {
    const Value expected = expectation_.recompute(wrong_pieces_.front().probe.model_index);
    comparison.mismatch = first_wrong_element(expected);
    verdict.writer = find_writer(program, execution.recording, expected, *comparison.mismatch);
  }
  // The outputs are judged as the user gets them, whatever the program says of its tensors.
  SYSTOLIX_CHECK(execution.outputs.size() == graph.outputs.size());
  for (size_t k = 0; k < graph.outputs.size() && !comparison.mismatch; ++k) {
    const TensorId id = graph.outputs[k].tensor;
    const Value& output = execution.outputs[k];
    check_fits(graph, id, output.type, output.shape);
    comparison.mismatch =
        find_mismatch(graph, id, expectation_.outputs()[k], output.bytes.as<uint8_t>());
  }
  return verdict;
}

Mismatch Comparer::first_wrong_element(const Value& expected) const {
  std::vector<uint8_t> actual(expected.bytes.begin(), expected.bytes.end());
  for (const WrongPiece& piece : wrong_pieces_) {
    for_each_wrong_byte(piece.probe, piece.bytes, expected, [&](int64_t offset, int64_t index) {
      actual[offset] = piece.bytes.data()[index];
    });
  }
  const TensorId id = wrong_pieces_.front().probe.model_index;
  std::optional<Mismatch> mismatch = find_mismatch(expectation_.graph(), id, expected, actual);
  if (!mismatch) fail_internal("the reference gave two results for tensor {}", id);
  return std::move(*mismatch);
}

std::optional<Writer> Comparer::find_writer(const Program& program, const Recording& recording,
                                            const Value& expected, const Mismatch& mismatch) const {
  const int size = size_of(expected.type);
  for (const WrongPiece& piece : wrong_pieces_) {
    if (!piece.was_on_chip) continue;
    std::optional<int64_t> found;
    for_each_wrong_byte(piece.probe, piece.bytes, expected, [&](int64_t offset, int64_t index) {
      if (offset / size == mismatch.byte / size) found = index;
    });
    if (!found) continue;
    const auto& cycles = piece.write_cycles;
    return writer_of(program, recording, piece.probe,
                     cycles.empty() ? std::nullopt : std::optional(cycles[*found]));
  }
  return std::nullopt;
}

}  // namespace systolix
