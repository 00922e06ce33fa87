// Arrays in numpy's .npy format.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "core/ir/value.h"
#include "core/support/replace_files.h"

namespace systolix {

struct NpyArray {
  std::string type_name;         // as numpy spells it
  std::optional<DataType> type;  // unless no tensor has that type
  Shape shape;
  Bytes bytes;  // row-major and little-endian
};

// Code: "bad-npy".
NpyArray read_npy(const std::filesystem::path& path);
Contents npy_contents(const Value& value);
void write_npy(const std::filesystem::path& path, const Value& value);

}  // namespace systolix
