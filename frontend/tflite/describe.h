// What a .tflite file holds, as stored, whether or not Systolix can compile it.
#pragma once

#include <string>
#include <vector>

#include "core/ir/graph.h"

namespace systolix {

struct TensorDescription {
  std::string name;
  std::string type;  // "int8", "float16", "resource", ...
  Shape shape;       // behind an open axis, converters store placeholders
  Shape signature;   // -1 for an open axis; empty if the file gives none
  Quantization quantization;
  int64_t data_bytes = 0;  // 0 unless it is a constant
  bool is_sparse = false;
  bool is_variable = false;
};

struct OperatorDescription {
  std::string name;  // TFLite's, or the one that a custom operator was given
  bool is_custom = false;
  std::vector<TensorId> inputs;  // -1 for an absent one
  std::vector<TensorId> outputs;
  int64_t macs = 0;
};

struct SubgraphDescription {
  std::string name;
  std::vector<TensorDescription> tensors;
  std::vector<OperatorDescription> operators;
  std::vector<Port> inputs;
  std::vector<Port> outputs;
  std::string signature_key;  // empty if no signature leads here
};

struct ModelDescription {
  std::string description;  // usually names the converter
  int64_t file_bytes = 0;
  std::vector<SubgraphDescription> subgraphs;
};

// Refuses only a file that is no TFLite model, is damaged, or is past the limits.
ModelDescription describe_model(const Bytes& model);

// Replaces stored shapes and MAC counts by those of `imported`, the same model's graph.
void apply_inferred_shapes(ModelDescription& description, const Graph& imported);

}  // namespace systolix
