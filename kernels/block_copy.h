// Strided copies: bringing them to a normal form, and carrying them out.
#pragma once

#include <span>
#include <vector>

#include "core/ir/graph.h"

namespace systolix {

int64_t element_count(const BlockCopy& copy);

// The same copy in normal form: loops in the order of the destination, none of count 1, and
// neighbours merged where both sides allow. One element has no loops. A fill has no source strides.
BlockCopy normalized(BlockCopy copy);

// Whether a copy in normal form reads its source from the start, in order and without gaps, and
// writes its destination likewise.
bool is_sequential(const BlockCopy& copy);

// The copy that fills a dense tensor of `shape`, stepping through the source by `strides`.
BlockCopy strided_read(const Shape& shape, const std::vector<int64_t>& strides, int64_t offset = 0);

// The strides that repeat a tensor of `shape` along its axes of extent 1, and along new leading
// axes up to `rank`.
std::vector<int64_t> broadcast_strides(const Shape& shape, size_t rank);

// `source` is ignored by a fill. Both pointers are aligned for their elements.
void run_copy(const BlockCopy& copy, DataType type, const uint8_t* source, uint8_t* destination);

// The result of a copy from strided_read.
Bytes read_copy(const Value& value, const BlockCopy& copy);

Value read_strided(const Value& value, const Shape& shape, const std::vector<int64_t>& strides);
Value broadcast(const Value& value, const Shape& shape);
Value transpose(const Value& value, const std::vector<int32_t>& order);

}  // namespace systolix
