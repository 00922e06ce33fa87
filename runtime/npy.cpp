#include "runtime/npy.h"

#include <algorithm>

#include "core/support/error.h"
#include "core/support/file.h"
#include "core/support/replace_files.h"
#include "runtime/npy_header.h"

namespace systolix {
namespace {

std::optional<DataType> type_named(const std::string& name) {
  for (int number = 0; number <= static_cast<int>(DataType::kBool); ++number) {
    if (name_of(static_cast<DataType>(number)) == name) return static_cast<DataType>(number);
  }
  return std::nullopt;
}

std::vector<uint8_t> to_row_major(std::span<const uint8_t> column_major, const Shape& shape,
                                  size_t element_bytes) {
  const std::vector<int64_t> strides = strides_of(shape);
  std::vector<uint8_t> result(column_major.size());
  for (int64_t from = 0, count = element_count(shape); from < count; ++from) {
    int64_t to = 0;
    int64_t rest = from;
    for (size_t axis = 0; axis < shape.size(); rest /= shape[axis++]) {
      to += rest % shape[axis] * strides[axis];
    }
    std::copy_n(&column_major[from * element_bytes], element_bytes, &result[to * element_bytes]);
  }
  return result;
}

// Unless the elements have to move, the array keeps the file's own memory.
NpyArray parse_npy(std::vector<uint8_t> file) {
  const NpyHeader header = parse_npy_header(file);
  const size_t element_bytes = header.element_bytes;
  const std::span data = std::span(file).subspan(header.data_offset);
  if (const uint64_t needed = element_count(header.shape) * element_bytes; needed != data.size()) {
    fail("bad-npy", "it {}, with {} bytes of data for {}",
         data.size() < needed ? "is truncated" : "is damaged or holds several arrays", data.size(),
         needed);
  }
  for (size_t at = 0; header.is_big_endian && at < data.size(); at += element_bytes) {
    std::ranges::reverse(data.subspan(at, element_bytes));
  }

  NpyArray array{header.type_name, type_named(header.type_name), header.shape, {}};
  if (header.is_column_major) {
    array.bytes = Bytes(to_row_major(data, header.shape, element_bytes));
  } else if (header.data_offset % element_bytes != 0) {
    array.bytes = Bytes::copy_of(data.data(), data.size());
  } else {
    array.bytes = Bytes(std::move(file)).slice(header.data_offset, data.size());
  }
  return array;
}

}  // namespace

NpyArray read_npy(const std::filesystem::path& path) {
  std::vector<uint8_t> file = read_file(path);
  const std::string_view text = as_piece(file);
  if (!text.starts_with(kNpyMark)) {
    fail("bad-npy", "'{}' is not a .npy file{}; write each input with numpy.save", path.string(),
         text.starts_with("PK\3\4") ? " but an archive, as numpy.savez makes" : "");
  }
  try {
    return parse_npy(std::move(file));
  } catch (const UserError& error) {
    fail("bad-npy", "'{}' cannot be read as an array of numbers: {}", path.string(), error.what());
  }
}

Contents npy_contents(const Value& value) {
  return [value](const Sink& sink) {
    sink(npy_header_of(value.type, value.shape));
    sink(as_piece(value.bytes));
  };
}

void write_npy(const std::filesystem::path& path, const Value& value) {
  replace_files({{path, npy_contents(value)}});
}

}  // namespace systolix
