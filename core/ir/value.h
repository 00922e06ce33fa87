// Arrays of numbers: their element types, shapes and storage.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace systolix {

// Program files store these numbers: add new types at the end.
enum class DataType : uint8_t { kInt8, kUint8, kInt16, kInt32, kInt64, kFloat32, kBool };

int size_of(DataType type);
std::string_view name_of(DataType type);  // as numpy spells it
constexpr bool is_8bit(DataType type) {
  return type == DataType::kInt8 || type == DataType::kUint8;
}

// Row-major extents. A scalar has none.
using Shape = std::vector<int32_t>;

int64_t element_count(std::span<const int32_t> shape);
std::vector<int64_t> strides_of(const Shape& shape);  // in elements
std::string to_string(const Shape& shape);            // "[1,32,32,3]"

// items[order[0]], items[order[1]], ...
template <typename T>
std::vector<T> permuted(const std::vector<T>& items, const std::vector<int32_t>& order) {
  std::vector<T> result(order.size());
  for (size_t i = 0; i < order.size(); ++i) result[i] = items[order[i]];
  return result;
}

// Immutable bytes. Copies and slices share their storage.
class Bytes {
 public:
  Bytes() = default;

  template <typename T>
  explicit Bytes(std::vector<T> elements) {
    auto owner = std::make_shared<const std::vector<T>>(std::move(elements));
    view_ = {reinterpret_cast<const uint8_t*>(owner->data()), owner->size() * sizeof(T)};
    owner_ = std::move(owner);
  }

  // Borrows `view`, which must stay valid and unchanged for as long as `owner` lives.
  Bytes(std::shared_ptr<const void> owner, std::span<const uint8_t> view)
      : owner_(std::move(owner)), view_(view) {}

  static Bytes copy_of(const void* data, size_t size);

  const uint8_t* data() const { return view_.data(); }
  size_t size() const { return view_.size(); }
  auto begin() const { return view_.begin(); }
  auto end() const { return view_.end(); }

  // The bytes must be aligned for T, as those of every Value and constant Tensor are.
  template <typename T>
  std::span<const T> as() const {
    return {reinterpret_cast<const T*>(data()), size() / sizeof(T)};
  }

  Bytes slice(size_t offset, size_t count) const;
  bool operator==(const Bytes& other) const;

 private:
  std::shared_ptr<const void> owner_;
  std::span<const uint8_t> view_;
};

// The contents of a tensor at run time.
struct Value {
  DataType type = DataType::kInt8;
  Shape shape;
  Bytes bytes;

  bool operator==(const Value&) const = default;
};

}  // namespace systolix
