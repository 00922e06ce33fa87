#include "kernels/elements.h"

#include <functional>

namespace systolix {

std::vector<int64_t> to_integers(const Value& value) {
  return with_element_type(value.type, [&]<typename T>(T) {
    return map_to<int64_t>(value.bytes.as<T>(), std::identity());
  });
}

Value from_integers(const Tensor& tensor, std::span<const int64_t> elements) {
  if (tensor.type == DataType::kBool) {
    return make_value(tensor, map_to<uint8_t>(elements, [](int64_t x) { return x != 0; }));
  }
  return with_element_type(tensor.type, [&]<typename T>(T) {
    return make_value(tensor, map_to<T>(elements, std::identity()));
  });
}

std::vector<int16_t> centered(const Value& value, int32_t zero_point) {
  const auto center = [zero_point](int32_t x) { return x - zero_point; };
  return value.type == DataType::kInt8 ? map_to<int16_t>(value.bytes.as<int8_t>(), center)
                                       : map_to<int16_t>(value.bytes.as<uint8_t>(), center);
}

}  // namespace systolix
