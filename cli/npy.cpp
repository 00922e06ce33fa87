// xtensor's load_npy needs the element type in advance, and trusts the header's sizes. So this uses
// its header functions, and handles the elements as bytes.
#include "cli/npy.h"

#include <sstream>
#include <xtensor/xnpy.hpp>

#include "core/error.h"
#include "core/file.h"
#include "core/limits.h"

namespace systolix::cli {
namespace {

constexpr size_t kMaxHeaderBytes = 1024;

struct Header {
  std::string descr;  // byte order, kind and size, as in "<f4"
  bool fortran_order = false;
  std::vector<size_t> shape;
  size_t bytes = 0;
};

Header read_header(std::span<const uint8_t> file) {
  const auto start = file.first(std::min(file.size(), kMaxHeaderBytes));
  std::istringstream stream(std::string(start.begin(), start.end()));
  unsigned char major = 0;
  unsigned char minor = 0;
  xt::detail::read_magic(stream, &major, &minor);
  if (major != 1) throw std::runtime_error(fmt::format("it has format version {}, not 1", major));
  const std::string text = xt::detail::read_header_1_0(stream);
  if (!stream || text.size() < 2) throw std::runtime_error("its header is cut short");
  Header header;
  xt::detail::parse_header(text, header.descr, &header.fortran_order, header.shape);
  header.bytes = stream.tellg();
  return header;
}

std::string type_name_of(char kind, size_t element_bytes) {
  for (const std::string_view name : {"int", "uint", "float", "complex"}) {
    if (name.front() == kind) return fmt::format("{}{}", name, 8 * element_bytes);
  }
  return element_bytes == 1 ? "bool" : "unknown";
}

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

NpyArray parse_npy(std::span<const uint8_t> file) {
  const Header header = read_header(file);
  const size_t element_bytes = std::stoul(header.descr.substr(2));
  if (header.descr[0] == '>' && element_bytes > 1) throw std::runtime_error("it is big-endian");

  const auto data = file.subspan(header.bytes);
  auto expected = static_cast<double>(element_bytes);  // which cannot overflow
  for (const size_t extent : header.shape) {
    if (extent > kMaxTensorBytes) throw std::runtime_error("its shape is impossible");
    expected *= static_cast<double>(extent);
  }
  if (element_bytes == 0 || expected != static_cast<double>(data.size())) {
    throw std::runtime_error(fmt::format("it is truncated or damaged, with {} bytes of data for {}",
                                         data.size(), expected));
  }
  const Shape shape(header.shape.begin(), header.shape.end());
  const std::string type_name = type_name_of(header.descr[1], element_bytes);
  return {type_name, type_named(type_name), shape,
          Bytes(header.fortran_order && !data.empty() ? to_row_major(data, shape, element_bytes)
                                                      : std::vector(data.begin(), data.end()))};
}

}  // namespace

NpyArray read_npy(const std::filesystem::path& path) {
  const std::vector<uint8_t> file = read_file(path);
  if (file.size() < 2 || file[0] != 0x93 || file[1] != 'N') {
    fail("bad-npy", "'{}' is not a .npy file; write each input with numpy.save", path.string());
  }
  try {
    return parse_npy(file);
  } catch (const std::exception& error) {
    fail("bad-npy", "'{}' cannot be read as an array of numbers: {}", path.string(), error.what());
  }
}

void write_npy(const std::filesystem::path& path, const Value& value) {
  const int element_bytes = size_of(value.type);
  const char kind = name_of(value.type).front();
  std::ostringstream stream;
  xt::detail::write_header(
      stream, fmt::format("{}{}{}", element_bytes == 1 ? '|' : '<', kind, element_bytes), false,
      value.shape);
  write_file(path, stream.str().append(value.bytes.begin(), value.bytes.end()));
}

}  // namespace systolix::cli
