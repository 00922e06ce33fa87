// An engine's tensors against the reference's.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sim/session/session.h"

namespace systolix {

// The compute instruction that put an element into the scratchpad.
struct Writer {
  int segment = 0;
  int instruction = 0;
  std::optional<int64_t> cycle;  // the isa engine keeps no time
};

// The first wrong element of a tensor.
struct Mismatch {
  std::optional<ModelOperator> producer;  // none for an input or a constant
  TensorId tensor = 0;
  std::string tensor_name;
  Shape element;     // its coordinates
  int64_t byte = 0;  // and its offset
  double expected = 0;
  double actual = 0;
  int64_t wrong_elements = 0;
  int64_t elements = 0;
};

struct Comparison {
  int compared = 0;  // operators' results, the outputs among them
  // Those whose results never exist on the engine, since they are fused away.
  std::vector<ModelOperator> unseen;
  std::optional<Mismatch> mismatch;  // the earliest in the model
};

// Both executions kept their tensors. Bytes that the engine never had are passed over.
Comparison compare(const Graph& graph, const Execution& reference, const Execution& execution);

// Nothing if the element was right on chip, or if no compute instruction wrote it.
std::optional<Writer> find_writer(const Program& program, const Execution& execution,
                                  const Mismatch& mismatch);

}  // namespace systolix
