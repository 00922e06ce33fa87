#pragma once

#include "frontend/tflite/model_file.h"

namespace systolix {

// The dense bytes of `tensor`, given its stored elements. Those left out are 0.
Bytes densify(const tflite::Sparsity& sparsity, const Tensor& tensor, const Bytes& stored);

}  // namespace systolix
