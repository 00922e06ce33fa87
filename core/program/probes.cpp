#include "core/program/probes.h"

#include <algorithm>

#include "core/support/error.h"

namespace systolix {

bool ProbedTensor::is_whole() const {
  return std::find(is_known.begin(), is_known.end(), 0) == is_known.end();
}

const ProbedTensor& collect(const Probe& probe, std::span<const uint8_t> scratchpad,
                            ProbedTensors& tensors) {
  const auto [entry, is_new] = tensors.try_emplace(probe.model_index);
  ProbedTensor& tensor = entry->second;
  if (is_new) {
    const std::vector<uint8_t> zeros(element_count(probe.shape) * size_of(probe.type));
    tensor = {probe.type, probe.shape, zeros, zeros};
  }
  if (tensor.type != probe.type || tensor.shape != probe.shape) {
    fail("invalid-program", "the probes of tensor {} disagree on its type or shape",
         probe.model_index);
  }
  for_each_byte(probe, [&](int64_t offset, int64_t address) {
    tensor.bytes[offset] = scratchpad[address];
    tensor.is_known[offset] = 1;
  });
  return tensor;
}

}  // namespace systolix
