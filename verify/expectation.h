// What an engine should compute, in a form that takes almost no memory.
//
// A model's tensors together can be many times the memory of a run, which holds only a few at a
// time, and some never whole. So the reference runs first, in bands, and leaves a digest of each
// piece that the program's probes will show. Only a tensor that turns out wrong is computed again,
// to find the wrong elements.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "core/program/probes.h"
#include "verify/bands.h"

namespace systolix {

// A whole tensor as one piece: a probe that takes the tensor's own bytes for the scratchpad.
Probe probe_of_whole(TensorId id, DataType type, const Shape& shape);

class Expectation {
 public:
  // Runs the reference. The graph must outlive the object.
  Expectation(const Graph& graph, const Program& program, std::span<const Value> inputs,
              int64_t band_bytes = kBandBytes);

  const Graph& graph() const { return graph_; }
  const std::vector<Value>& outputs() const { return outputs_; }

  // The piece is of an operator's result: the whole of it, or what one of the probes shows.
  bool matches(const Piece& piece) const;

  // Shows an operator's result, from another run of the reference.
  void recompute(TensorId id, const BandObserver& observe) const;

 private:
  const Graph& graph_;
  std::vector<Value> inputs_;
  int64_t band_bytes_;
  std::vector<Value> outputs_;
  std::map<std::vector<int32_t>, uint64_t> digests_;  // by the piece's place in the model
};

}  // namespace systolix
