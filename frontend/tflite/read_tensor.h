// Turns the tensors of a model file into those of the IR. Private to the frontend.
#pragma once

#include "frontend/tflite/model_file.h"

namespace systolix {

// The stored scales and zero points, unchecked.
Quantization stored_quantization(const tflite::Tensor& source);

// A converter gives weights that are all 0 a scale of 0, which `read` takes for no scale at all.
void restore_zero_scale(const tflite::Tensor& source, Tensor& weights);

class TensorReader {
 public:
  explicit TensorReader(const ModelFile& file);

  // A checked tensor, with its stored shape if `needs_shape` or it is a constant. int4 and sparse
  // constants come out as plain ones. Messages continue a sentence about an operator that uses it.
  Tensor read(const tflite::Tensor& source, bool needs_shape);

  // Accounts for a constant that takes memory of its own, so that a small file cannot demand much.
  void reserve(int64_t bytes);

 private:
  Bytes decode(const tflite::Tensor& source, const Tensor& tensor, Bytes data);

  const ModelFile& file_;
  int64_t allowance_;
};

}  // namespace systolix
