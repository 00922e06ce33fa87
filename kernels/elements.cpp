#include "kernels/elements.h"

#include <functional>

#include "kernels/vectorized.h"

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
  std::vector<int16_t> results(value.bytes.size());
  center(value, 0, zero_point, results);
  return results;
}

void center(const Value& value, int64_t first, int32_t zero_point, std::span<int16_t> results) {
  // With its top bit flipped, an int8 is the uint8 that is 128 more.
  const uint8_t flip = value.type == DataType::kInt8 ? 0x80 : 0;
  vectorized([=, bytes = value.bytes.data() + first] {
    for (size_t i = 0; i < results.size(); ++i) {
      results[i] = static_cast<int16_t>((bytes[i] ^ flip) - flip - zero_point);
    }
  });
}

}  // namespace systolix
