// A .tflite file whose structure and indices have been checked. Private to the frontend.
#pragma once

#include <cstring>
#include <string>
#include <vector>

#include "core/ir/graph.h"
#include "frontend/tflite/tflite_generated.h"

namespace systolix {

// FlatBuffers gives a null pointer for an absent vector or string. These take it as empty.

template <typename T>
int length_of(const flatbuffers::Vector<T>* vector) {
  return vector == nullptr ? 0 : static_cast<int>(vector->size());
}

// Copies bytewise, since the verifier lets 64-bit items be misaligned.
template <typename T>
std::vector<T> to_vector(const flatbuffers::Vector<T>* vector) {
  std::vector<T> items(length_of(vector));
  if (!items.empty()) std::memcpy(items.data(), vector->Data(), items.size() * sizeof(T));
  return items;
}

template <typename T>
std::vector<const T*> tables_of(const flatbuffers::Vector<flatbuffers::Offset<T>>* vector) {
  if (vector == nullptr) return {};
  return {vector->begin(), vector->end()};
}

// A name from a model, with its control characters replaced so that it is safe to print.
std::string to_text(const flatbuffers::String* text);

// "int8", "float16", or "type 99" for one that is newer than our schema.
std::string name_of(tflite::TensorType type);

class ModelFile {
 public:
  // Codes: "not-tflite", "invalid-model" and "limit-exceeded".
  explicit ModelFile(Bytes bytes);

  const tflite::Model& model() const { return *tflite::GetModel(bytes_.data()); }
  size_t size() const { return bytes_.size(); }

  tflite::BuiltinOperator code_of(const tflite::Operator& op) const;

  // A builtin operator's name, or the name that a custom one was given.
  std::string name_of(const tflite::Operator& op) const;

  // Empty for a buffer that does not exist, or a tensor that holds no data.
  Bytes buffer(uint32_t index) const;
  Bytes data_of(const tflite::Tensor& tensor) const;

  // The inputs or outputs of a subgraph, with the names that a signature gives them.
  std::vector<Port> inputs_of(int subgraph) const { return ports_of(subgraph, true); }
  std::vector<Port> outputs_of(int subgraph) const { return ports_of(subgraph, false); }

 private:
  const tflite::OperatorCode& entry_of(const tflite::Operator& op) const;
  std::vector<Port> ports_of(int subgraph, bool inputs) const;

  Bytes bytes_;
};

}  // namespace systolix
