#include "frontend/tflite/quantized_work.h"

#include <algorithm>
#include <set>

#include "core/support/error.h"
#include "frontend/tflite/obstacle.h"
#include "frontend/tflite/read_tensor.h"

namespace systolix {
namespace {

using Tensors = std::vector<TensorId>;

bool is_float(const tflite::Tensor& tensor) { return tensor.type() == tflite::TensorType::FLOAT32; }

bool is_bytes(const tflite::Tensor& tensor) {
  return tensor.type() == tflite::TensorType::INT8 || tensor.type() == tflite::TensorType::UINT8;
}

bool is_quantized(const tflite::Tensor& tensor) {
  const std::vector<float> scales = stored_quantization(tensor).scales;
  return is_bytes(tensor) && !scales.empty() && scales[0] != 0;
}

}  // namespace

void require_quantized_work(const ModelFile& file, const tflite::SubGraph& source) {
  const auto any_of = [&](const auto& ids, bool (*test)(const tflite::Tensor&)) {
    return std::ranges::any_of(ids, [&](TensorId id) { return test(*source.tensors()->Get(id)); });
  };
  const Tensors model_inputs = to_vector(source.inputs());
  std::set<TensorId> activations(model_inputs.begin(), model_inputs.end());
  std::set<TensorId> dequantized;  // the results of a DEQUANTIZE, and all that is made of them
  bool computes_in_float = false;

  for (const tflite::Operator* op : tables_of(source.operators())) {
    Tensors inputs = to_vector(op->inputs());
    std::erase_if(inputs, [&](TensorId id) { return !activations.contains(id); });
    if (inputs.empty()) continue;
    const Tensors outputs = to_vector(op->outputs());
    activations.insert(outputs.begin(), outputs.end());

    const bool dequantizes = file.code_of(*op) == tflite::BuiltinOperator::DEQUANTIZE;
    const bool quantizes =
        file.code_of(*op) == tflite::BuiltinOperator::QUANTIZE && any_of(inputs, is_float);
    const bool follows_dequantize =
        std::ranges::any_of(inputs, [&](TensorId id) { return dequantized.contains(id); });
    if (dequantizes || follows_dequantize) dequantized.insert(outputs.begin(), outputs.end());

    // A conversion is no work, unless it closes an island of floats between quantized tensors.
    if (quantizes && follows_dequantize) return;
    if (quantizes || dequantizes) continue;
    if (any_of(inputs, is_quantized) || any_of(outputs, is_quantized)) return;
    computes_in_float |= any_of(inputs, is_float) || any_of(outputs, is_float);
  }

  for (const TensorId id : to_vector(source.outputs())) activations.insert(id);
  if (computes_in_float || (any_of(activations, is_float) && !any_of(activations, is_quantized))) {
    fail("float-model", "the model computes in float32, and none of its work is quantized.\n  {}",
         way_out("float-model"));
  }
  // Plain bytes need no scale to be moved or pooled.
  if (!any_of(activations, is_bytes)) {
    fail("unsupported-type",
         "no part of the model is quantized, and the accelerator works only on int8 and uint8");
  }
}

}  // namespace systolix
