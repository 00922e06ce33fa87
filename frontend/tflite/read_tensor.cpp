#include "frontend/tflite/read_tensor.h"

#include <algorithm>
#include <limits>

#include "core/ir/shapes.h"
#include "core/ir/verify.h"
#include "frontend/tflite/densify.h"
#include "kernels/elements.h"

namespace systolix {
namespace {

using tflite::TensorType;

DataType data_type(const tflite::Tensor& source) {
  switch (source.type()) {
    case TensorType::INT4:
    case TensorType::INT8:
      return DataType::kInt8;
    case TensorType::UINT8:
      return DataType::kUint8;
    case TensorType::INT16:
      if (!stored_quantization(source).empty()) fail("16-bit-model", "has 16-bit activations");
      return DataType::kInt16;
    case TensorType::INT32:
      return DataType::kInt32;
    case TensorType::INT64:
      return DataType::kInt64;
    case TensorType::FLOAT32:
      return DataType::kFloat32;
    case TensorType::BOOL:
      return DataType::kBool;
    default:
      const bool is_float =
          source.type() == TensorType::FLOAT16 || source.type() == TensorType::BFLOAT16;
      fail(is_float ? "float-model" : "unsupported-type", "uses a tensor of {}",
           name_of(source.type()));
  }
}

void refuse_extensions(const tflite::Tensor& source) {
  if (source.is_variable()) fail("stateful-model", "uses a tensor that keeps state between runs");
  if (source.external_buffer() != 0)
    fail("unsupported-type", "uses a tensor stored in another file");
  if (source.quantization() == nullptr) return;
  const tflite::QuantizationDetails details = source.quantization()->details_type();
  if (details != tflite::QuantizationDetails::NONE) {
    const std::string_view name = tflite::EnumNameQuantizationDetails(details);
    fail("unsupported-quantization", "uses {}",
         name.empty() ? "an unknown kind of quantization" : name);
  }
}

bool has_zero_scale(const Quantization& quantization) {
  return quantization.scales == std::vector{0.0F};
}

// Only 8-bit tensors keep their parameters. TFLite ignores those of a bias, and files get them
// wrong. One scale of 0 is how files say that a tensor has none, but see restore_zero_scale.
Quantization quantization_of(const tflite::Tensor& source, DataType type) {
  Quantization quantization = stored_quantization(source);
  if (!is_8bit(type) || quantization.empty() || has_zero_scale(quantization)) return {};
  if (quantization.zero_points.size() == 1) {
    quantization.zero_points.assign(quantization.scales.size(),
                                    int32_t{quantization.zero_points[0]});
  }
  require(quantization.zero_points.size() == quantization.scales.size(),
          "has a tensor '{}' with {} scales and {} zero points", to_text(source.name()),
          quantization.scales.size(), quantization.zero_points.size());
  if (!quantization.per_channel()) quantization.axis = 0;
  return quantization;
}

// Two values to a byte, the low nibble first.
Bytes unpack_int4(const Bytes& packed) {
  std::vector<int8_t> values;
  values.reserve(2 * packed.size());
  for (const uint8_t byte : packed) {
    for (const int nibble : {byte & 15, byte >> 4})
      values.push_back(static_cast<int8_t>((nibble ^ 8) - 8));
  }
  return Bytes(std::move(values));
}

}  // namespace

Quantization stored_quantization(const tflite::Tensor& source) {
  const tflite::Quantization* stored = source.quantization();
  if (stored == nullptr) return {};
  using Limits = std::numeric_limits<int32_t>;
  return {to_vector(stored->scale()),
          map_to<int32_t>(
              to_vector(stored->zero_point()),
              [](int64_t x) { return std::clamp<int64_t>(x, Limits::min(), Limits::max()); }),
          stored->quantized_dimension()};
}

void restore_zero_scale(const tflite::Tensor& source, Tensor& weights) {
  const Quantization stored = stored_quantization(source);
  if (!weights.is_constant() || !is_8bit(weights.type) || !has_zero_scale(stored)) return;
  weights.quantization = {stored.scales, stored.zero_points};
  check_tensor(weights);
}

TensorReader::TensorReader(const ModelFile& file)
    : file_(file), allowance_(32 * static_cast<int64_t>(file.size()) + (int64_t{64} << 20)) {}

void TensorReader::reserve(int64_t bytes) {
  if (bytes > allowance_)
    fail("limit-exceeded", "has constants that are many times larger than the file");
  allowance_ -= bytes;
}

Tensor TensorReader::read(const tflite::Tensor& source, bool needs_shape) {
  refuse_extensions(source);
  const DataType type = data_type(source);
  const Bytes data = file_.data_of(source);
  const bool is_constant = data.size() > 0 || source.sparsity() != nullptr;
  if (source.type() == TensorType::INT4 && needs_shape && !is_constant) {
    fail("unsupported-type", "uses int4 for a tensor that is no constant");
  }

  Tensor tensor{to_text(source.name()), type, {}, quantization_of(source, type), {}};
  if (!needs_shape && !is_constant) return tensor;
  tensor.shape = to_vector(source.shape());
  check_tensor(tensor);
  if (is_constant || tensor.elements() == 0) tensor.constant = decode(source, tensor, data);
  return tensor;
}

Bytes TensorReader::decode(const tflite::Tensor& source, const Tensor& tensor, Bytes data) {
  if (source.type() == TensorType::INT4) {
    reserve(2 * std::ssize(data));
    data = unpack_int4(data);
  }
  if (source.sparsity() != nullptr) {
    reserve(tensor.byte_size());
    return densify(*source.sparsity(), tensor, data);
  }
  require(std::ssize(data) >= tensor.byte_size(),
          "has a constant '{}' of {} bytes, too few for {}{}", tensor.name, data.size(),
          name_of(tensor.type), to_string(tensor.shape));
  data = data.slice(0, tensor.byte_size());
  if (reinterpret_cast<uintptr_t>(data.data()) % size_of(tensor.type) == 0) return data;
  reserve(tensor.byte_size());
  return Bytes(std::vector(data.begin(), data.end()));
}

}  // namespace systolix
