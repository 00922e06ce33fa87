#include "verify/compare.h"

#include <algorithm>
#include <cstring>

#include "core/support/error.h"
#include "kernels/elements.h"

namespace systolix {
namespace {

double element_of(const ProbedTensor& tensor, int64_t index) {
  return with_element_type(tensor.type, [&](auto element) {
    std::memcpy(&element, &tensor.bytes[index * sizeof(element)], sizeof(element));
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

std::optional<Mismatch> find_mismatch(const Graph& graph, TensorId id, const ProbedTensor& expected,
                                      const ProbedTensor& actual) {
  SYSTOLIX_CHECK(actual.type == expected.type && actual.bytes.size() == expected.bytes.size(),
                 "the program's tensor {} has another type or size than the model's", id);
  if (actual.bytes == expected.bytes) return std::nullopt;
  const int size = size_of(expected.type);
  int64_t first = -1;
  int64_t last = -1;
  int64_t wrong = 0;
  for (int64_t at = 0; at < std::ssize(actual.bytes); ++at) {
    if (actual.is_known[at] == 0 || actual.bytes[at] == expected.bytes[at] || at / size == last) {
      continue;
    }
    last = at / size;
    if (wrong++ == 0) first = last;
  }
  if (wrong == 0) return std::nullopt;

  Mismatch mismatch{.producer = std::nullopt,
                    .tensor = id,
                    .tensor_name = graph.tensors[id].name,
                    .element = coordinates_of(first, expected.shape),
                    .byte = first * size,
                    .expected = element_of(expected, first),
                    .actual = element_of(actual, first),
                    .wrong_elements = wrong,
                    .elements = element_count(expected.shape)};
  if (const std::optional<int> producer = find_uses(graph)[id].producer) {
    const Operator& op = graph.operators[*producer];
    mismatch.producer = {op.origin, std::string(name_of(op.kind))};
  }
  return mismatch;
}

// The instruction after which the last probe of a byte is taken.
std::optional<Writer> last_probe_of(const Program& program, TensorId tensor, int64_t byte) {
  std::optional<Writer> writer;
  for (int index = 0; const Segment* segment : program.segments()) {
    for (const Probe& probe : segment->probes) {
      if (probe.model_index != tensor) continue;
      for_each_byte(probe, [&](int64_t offset, int64_t /*address*/) {
        if (offset == byte) writer = {index, probe.instruction, std::nullopt};
      });
    }
    ++index;
  }
  return writer;
}

}  // namespace

Comparison compare(const Graph& graph, const Execution& reference, const Execution& execution) {
  Comparison comparison;
  for (const Operator& op : graph.operators) {
    for (const TensorId id : op.outputs) {
      const auto actual = execution.tensors.find(id);
      if (actual == execution.tensors.end()) {
        comparison.unseen.push_back({op.origin, std::string(name_of(op.kind))});
        continue;
      }
      ++comparison.compared;
      if (comparison.mismatch) continue;
      comparison.mismatch = find_mismatch(graph, id, reference.tensors.at(id), actual->second);
    }
  }
  // The outputs are judged as the user gets them, whatever the program says of its tensors.
  SYSTOLIX_CHECK(execution.outputs.size() == reference.outputs.size());
  for (size_t k = 0; k < graph.outputs.size() && !comparison.mismatch; ++k) {
    comparison.mismatch =
        find_mismatch(graph, graph.outputs[k].tensor, as_probed(reference.outputs[k]),
                      as_probed(execution.outputs[k]));
  }
  return comparison;
}

std::optional<Writer> find_writer(const Program& program, const Execution& execution,
                                  const Mismatch& mismatch) {
  std::optional<Writer> writer = last_probe_of(program, mismatch.tensor, mismatch.byte);
  const Recording& recording = execution.recording;
  const auto on_chip = recording.tensors.find(mismatch.tensor);
  if (!writer || on_chip == recording.tensors.end()) return writer;

  const ProbedTensor& tensor = on_chip->second;
  if (element_of(tensor, mismatch.byte / size_of(tensor.type)) == mismatch.expected) {
    return std::nullopt;
  }
  // Instructions write in order, and each one finishes with its last write.
  const int64_t cycle = recording.write_cycles.at(mismatch.tensor)[mismatch.byte];
  const std::vector<int64_t>& finishes = recording.segments[writer->segment].finishes;
  const auto instruction = std::ranges::lower_bound(finishes, cycle) - finishes.begin();
  return Writer{writer->segment, static_cast<int>(instruction), cycle};
}

}  // namespace systolix
