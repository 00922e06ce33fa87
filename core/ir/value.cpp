#include "core/ir/value.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/support/error.h"

namespace systolix {
namespace {

struct TypeInfo {
  std::string_view name;
  int size;
};

constexpr std::array<TypeInfo, 7> kTypes{{
    {"int8", 1},
    {"uint8", 1},
    {"int16", 2},
    {"int32", 4},
    {"int64", 8},
    {"float32", 4},
    {"bool", 1},
}};

}  // namespace

int size_of(DataType type) { return kTypes.at(static_cast<size_t>(type)).size; }

std::string_view name_of(DataType type) { return kTypes.at(static_cast<size_t>(type)).name; }

int64_t element_count(std::span<const int32_t> shape) {
  int64_t count = 1;
  for (const int32_t extent : shape) count *= extent;
  return count;
}

std::vector<int64_t> strides_of(const Shape& shape) {
  std::vector<int64_t> strides(shape.size(), 1);
  for (size_t axis = shape.size(); axis-- > 1;) strides[axis - 1] = strides[axis] * shape[axis];
  return strides;
}

std::string to_string(const Shape& shape) { return fmt::format("[{}]", fmt::join(shape, ",")); }

Bytes Bytes::copy_of(const void* data, size_t size) {
  const auto* first = static_cast<const uint8_t*>(data);
  return Bytes(std::vector(first, first + size));
}

Bytes Bytes::slice(size_t offset, size_t count) const {
  SYSTOLIX_CHECK(offset <= size() && count <= size() - offset);
  Bytes part = *this;
  part.view_ = view_.subspan(offset, count);
  return part;
}

bool Bytes::operator==(const Bytes& other) const { return std::ranges::equal(view_, other.view_); }

}  // namespace systolix
