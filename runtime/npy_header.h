// The start of a .npy file: a mark, a version, and a Python dict that describes the array.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "core/ir/value.h"

namespace systolix {

constexpr std::string_view kNpyMark = "\x93NUMPY";

struct NpyHeader {
  std::string type_name;  // as numpy spells it
  size_t element_bytes = 0;
  bool is_big_endian = false;
  bool is_column_major = false;
  Shape shape;
  size_t data_offset = 0;
};

// From a file that begins with the mark. Code: "bad-npy", with a message that calls the file "it".
NpyHeader parse_npy_header(std::span<const uint8_t> file);

std::string npy_header_of(DataType type, const Shape& shape);

}  // namespace systolix
