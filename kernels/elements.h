// Conversions between values and vectors of numbers.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "core/ir/graph.h"

namespace systolix {

// Calls `action` with a zero of the C++ type that stores `type`.
template <typename Action>
auto with_element_type(DataType type, const Action& action) {
  switch (type) {
    case DataType::kInt8:
      return action(int8_t{});
    case DataType::kInt16:
      return action(int16_t{});
    case DataType::kInt32:
      return action(int32_t{});
    case DataType::kInt64:
      return action(int64_t{});
    case DataType::kFloat32:
      return action(float{});
    case DataType::kUint8:
    case DataType::kBool:
      break;
  }
  return action(uint8_t{});
}

// A value for `tensor`. T must have the size of the tensor's type.
template <typename T>
Value make_value(const Tensor& tensor, std::vector<T> elements) {
  return {tensor.type, tensor.shape, Bytes(std::move(elements))};
}

// function(x) for each x of `items`, as a vector of T.
template <typename T, typename Items, typename Function>
std::vector<T> map_to(const Items& items, const Function& function) {
  std::vector<T> results(items.size());
  std::transform(items.begin(), items.end(), results.begin(),
                 [&](auto x) { return static_cast<T>(function(x)); });
  return results;
}

// The elements of an integer or boolean value.
std::vector<int64_t> to_integers(const Value& value);

// Converts as a C++ cast does: integers wrap, and anything but zero is true.
Value from_integers(const Tensor& tensor, std::span<const int64_t> elements);

// The elements of an 8-bit value, less `zero_point`.
std::vector<int16_t> centered(const Value& value, int32_t zero_point);

// The same for as many as fit, from `first` on.
void center(const Value& value, int64_t first, int32_t zero_point, std::span<int16_t> results);

}  // namespace systolix
