#include "kernels/block_copy.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <functional>

#include "kernels/elements.h"
#include "kernels/merge_loops.h"

namespace systolix {
namespace {

using Loop = BlockCopy::Loop;

template <typename T>
void run_loops(std::span<const Loop> loops, const T* source, T* destination) {
  const Loop loop = loops.empty() ? Loop{} : loops.front();
  if (loops.size() > 1) {
    for (int64_t i = 0; i < loop.count; ++i) {
      run_loops(loops.subspan(1), source + i * loop.source_stride,
                destination + i * loop.destination_stride);
    }
  } else if (loop.source_stride == 1 && loop.destination_stride == 1) {
    std::copy_n(source, loop.count, destination);
  } else {
    for (int64_t i = 0; i < loop.count; ++i) {
      destination[i * loop.destination_stride] = source[i * loop.source_stride];
    }
  }
}

}  // namespace

int64_t element_count(const BlockCopy& copy) {
  int64_t count = 1;
  for (const Loop& loop : copy.loops) count *= loop.count;
  return count;
}

BlockCopy normalized(BlockCopy copy) {
  if (copy.input == BlockCopy::kFill) {
    copy.source_offset = 0;
    for (Loop& loop : copy.loops) loop.source_stride = 0;
  }
  std::ranges::stable_sort(copy.loops, std::greater(), &Loop::destination_stride);
  merge_loops(copy.loops, [](const Loop& loop) {
    return std::array{loop.source_stride, loop.destination_stride};
  });
  return copy;
}

bool is_sequential(const BlockCopy& copy) {
  const bool in_order =
      copy.loops.empty() || copy.loops == std::vector<Loop>{{element_count(copy), 1, 1}};
  return in_order && copy.input != BlockCopy::kFill && copy.source_offset == 0 &&
         copy.destination_offset == 0;
}

BlockCopy strided_read(const Shape& shape, const std::vector<int64_t>& strides, int64_t offset) {
  BlockCopy copy;
  copy.source_offset = offset;
  const std::vector<int64_t> dense = strides_of(shape);
  for (size_t axis = 0; axis < shape.size(); ++axis)
    copy.loops.push_back({shape[axis], strides[axis], dense[axis]});
  return normalized(copy);
}

std::vector<int64_t> broadcast_strides(const Shape& shape, size_t rank) {
  std::vector<int64_t> strides = strides_of(shape);
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] == 1) strides[axis] = 0;
  }
  strides.insert(strides.begin(), rank - shape.size(), 0);
  return strides;
}

void run_copy(const BlockCopy& copy, DataType type, const uint8_t* source, uint8_t* destination) {
  if (element_count(copy) == 0) return;
  with_element_type(type, [&]<typename T>(T fill) {
    T* to = reinterpret_cast<T*>(destination) + copy.destination_offset;
    if (copy.input == BlockCopy::kFill) {
      std::memcpy(&fill, &copy.fill, sizeof fill);
      run_loops<T>(normalized(copy).loops, &fill, to);
    } else {
      run_loops<T>(copy.loops, reinterpret_cast<const T*>(source) + copy.source_offset, to);
    }
  });
}

Bytes read_copy(const Value& value, const BlockCopy& copy) {
  const size_t size = element_count(copy) * size_of(value.type);
  if (is_sequential(copy)) return value.bytes.slice(0, size);
  std::vector<uint8_t> bytes(size);
  run_copy(copy, value.type, value.bytes.data(), bytes.data());
  return Bytes(std::move(bytes));
}

Value read_strided(const Value& value, const Shape& shape, const std::vector<int64_t>& strides) {
  return {value.type, shape, read_copy(value, strided_read(shape, strides))};
}

Value broadcast(const Value& value, const Shape& shape) {
  return read_strided(value, shape, broadcast_strides(value.shape, shape.size()));
}

Value transpose(const Value& value, const std::vector<int32_t>& order) {
  return read_strided(value, permuted(value.shape, order),
                      permuted(strides_of(value.shape), order));
}

}  // namespace systolix
