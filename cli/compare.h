// An engine's tensors against the reference's.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/engine.h"

namespace systolix::cli {

// The first wrong element of a tensor.
struct Mismatch {
  std::optional<ModelOperator> producer;  // none for an input or a constant
  TensorId tensor = 0;
  std::string tensor_name;
  Shape element;  // its coordinates
  double expected = 0;
  double actual = 0;
  int64_t wrong_elements = 0;
  int64_t elements = 0;
};

struct Comparison {
  std::string engine;
  int compared = 0;                  // operators' results, the outputs among them
  int results = 0;                   // of all the model's operators
  std::optional<Mismatch> mismatch;  // the earliest in the model
};

// Both executions kept their tensors. Bytes that the engine never had are passed over.
Comparison compare(const Graph& graph, const Execution& reference, const Execution& execution,
                   const std::string& engine);

}  // namespace systolix::cli
