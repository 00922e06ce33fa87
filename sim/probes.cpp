#include "sim/probes.h"

#include <algorithm>

#include "core/error.h"

namespace systolix {
namespace {

void copy_box(std::span<const Probe::Loop> loops, const uint8_t* source, int64_t offset,
              ProbedTensor& tensor) {
  const Probe::Loop loop = loops.empty() ? Probe::Loop{} : loops.front();
  for (int64_t i = 0; i < loop.count; ++i) {
    const uint8_t* from = source + i * loop.scratchpad_stride;
    const int64_t to = offset + i * loop.tensor_stride;
    if (loops.size() > 1) {
      copy_box(loops.subspan(1), from, to, tensor);
    } else {
      tensor.bytes[to] = *from;
      tensor.is_known[to] = 1;
    }
  }
}

}  // namespace

bool ProbedTensor::is_whole() const {
  return std::find(is_known.begin(), is_known.end(), 0) == is_known.end();
}

void collect(const Probe& probe, std::span<const uint8_t> scratchpad, ProbedTensors& tensors) {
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
  copy_box(probe.loops, &scratchpad[probe.address], probe.offset, tensor);
}

}  // namespace systolix
