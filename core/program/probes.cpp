#include "core/program/probes.h"

#include <algorithm>

#include "core/support/error.h"

namespace systolix {

bool ProbedTensor::is_whole() const {
  return std::find(is_known.begin(), is_known.end(), false) == is_known.end();
}

void TensorCollector::see_piece(const Piece& piece) {
  const Probe& probe = piece.probe;
  const auto [entry, is_new] = tensors.try_emplace(probe.model_index);
  ProbedTensor& tensor = entry->second;
  if (is_new) {
    const size_t size = element_count(probe.shape) * size_of(probe.type);
    tensor = {probe.type, probe.shape, std::vector<uint8_t>(size), std::vector<bool>(size)};
  }
  if (tensor.type != probe.type || tensor.shape != probe.shape) {
    fail("invalid-program", "the probes of tensor {} disagree on its type or shape",
         probe.model_index);
  }
  for_each_span(probe, [&](int64_t offset, int64_t address, int64_t length) {
    std::copy_n(&piece.scratchpad[address], length, &tensor.bytes[offset]);
    std::fill_n(tensor.is_known.begin() + offset, length, true);
  });
}

void TensorCollector::see_whole(TensorId id, const Value& value) {
  ProbedTensor& tensor = tensors[id];
  tensor.type = value.type;
  tensor.shape = value.shape;
  tensor.bytes.assign(value.bytes.begin(), value.bytes.end());
  tensor.is_known.assign(value.bytes.size(), true);
}

}  // namespace systolix
