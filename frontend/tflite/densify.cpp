#include "frontend/tflite/densify.h"

#include <algorithm>
#include <numeric>

#include "core/ir/limits.h"
#include "core/ir/shapes.h"

namespace systolix {
namespace {

void require_valid(bool condition) {
  require(condition, "has a sparse constant whose indices are damaged");
}

// Item `at` of a list of segment bounds or of positions.
int64_t item(tflite::IndexVector type, const void* table, int64_t at) {
  const auto get = [&]<typename Table>(const Table* list) -> int64_t {
    require_valid(list != nullptr && at >= 0 && at < length_of(list->values()));
    return list->values()->Get(at);
  };
  if (type == tflite::IndexVector::Int32Vector)
    return get(static_cast<const tflite::Int32Vector*>(table));
  if (type == tflite::IndexVector::Uint16Vector)
    return get(static_cast<const tflite::Uint16Vector*>(table));
  require_valid(type == tflite::IndexVector::Uint8Vector);
  return get(static_cast<const tflite::Uint8Vector*>(table));
}

// One level of the tree in which the elements are stored: an axis, or the inside of a block.
struct Level {
  const tflite::Dimension* stored;
  int64_t extent;
  int64_t stride;
};

std::vector<Level> levels_of(const tflite::Sparsity& sparsity, Shape extents) {
  const int rank = static_cast<int>(extents.size());
  const int depth = rank + length_of(sparsity.block_map());
  require_valid(depth <= 2 * kMaxRank && length_of(sparsity.dimensions()) == depth &&
                length_of(sparsity.traversal_order()) == depth);
  const std::vector<int32_t> order = to_vector(sparsity.traversal_order());
  std::vector<int32_t> all(depth);
  std::iota(all.begin(), all.end(), 0);
  require_valid(std::ranges::is_permutation(order, all));

  // Each block splits its axis in two, and the inner part becomes a further axis.
  std::vector<int64_t> strides = strides_of(extents);
  for (const int32_t axis : to_vector(sparsity.block_map())) {
    const auto level = std::ranges::find(order, std::ssize(extents)) - order.begin();
    const int32_t size = sparsity.dimensions()->Get(level)->dense_size();
    require_valid(axis >= 0 && axis < rank && size > 0 && extents[axis] % size == 0);
    extents.push_back(size);
    strides.push_back(int64_t{strides[axis]});
    extents[axis] /= size;
    strides[axis] *= size;
  }
  std::vector<Level> levels(depth);
  for (int i = 0; i < depth; ++i)
    levels[i] = {sparsity.dimensions()->Get(i), extents[order[i]], strides[order[i]]};
  return levels;
}

// Calls place(stored index, dense index) for each element below one node of the tree.
template <typename Place>
void walk(std::span<const Level> levels, int64_t node, int64_t offset, const Place& place) {
  if (levels.empty()) return place(node, offset);
  const auto& [stored, extent, stride] = levels.front();
  if (stored->format() == tflite::DimensionType::DENSE) {
    for (int64_t i = 0; i < extent; ++i)
      walk(levels.subspan(1), node * extent + i, offset + i * stride, place);
    return;
  }
  const int64_t begin = item(stored->segments_type(), stored->segments(), node);
  const int64_t end = item(stored->segments_type(), stored->segments(), node + 1);
  require_valid(end - begin <= extent);
  for (int64_t child = begin; child < end; ++child) {
    const int64_t i = item(stored->indices_type(), stored->indices(), child);
    require_valid(i >= 0 && i < extent);
    walk(levels.subspan(1), child, offset + i * stride, place);
  }
}

}  // namespace

Bytes densify(const tflite::Sparsity& sparsity, const Tensor& tensor, const Bytes& stored) {
  const int64_t size = size_of(tensor.type);
  std::vector<uint8_t> dense(tensor.byte_size());
  if (dense.empty()) return {};
  walk(levels_of(sparsity, tensor.shape), 0, 0, [&](int64_t from, int64_t to) {
    require_valid(from < std::ssize(stored) / size);
    std::copy_n(stored.data() + from * size, size, &dense[to * size]);
  });
  return Bytes(std::move(dense));
}

}  // namespace systolix
