// xtensor's reader needs the element type in advance, trusts the header's sizes, and reads out of
// bounds in a damaged one. So only its writer is used.
#include "runtime/npy.h"

#include <regex>
#include <sstream>
#include <xtensor/xnpy.hpp>

#include "core/support/error.h"
#include "core/support/file.h"
#include "core/support/text.h"

namespace systolix {
namespace {

constexpr std::ptrdiff_t kMaxHeaderBytes = 1024;
constexpr double kMaxElements = 1e15;

struct Header {
  char byte_order = 0;
  char kind = 0;
  size_t element_bytes = 0;
  bool fortran_order = false;
  Shape shape;
  size_t bytes = 0;
};

Shape parse_shape(std::string text) {
  std::ranges::replace(text, ',', ' ');
  std::istringstream words(text);
  Shape shape;
  double room = 1;  // an empty array's other extents must not overflow either
  for (std::string word; words >> word;) {
    const std::optional<int32_t> extent = word == "0" ? 0 : parse_count(word);
    room *= std::max(extent.value_or(0), 1);
    if (!extent || room > kMaxElements) throw std::runtime_error("its shape is impossible");
    shape.push_back(*extent);
  }
  return shape;
}

Header read_header(std::span<const uint8_t> file) {
  const std::string start(file.begin(), file.begin() + std::min(std::ssize(file), kMaxHeaderBytes));
  const size_t dictionary = start.starts_with("\x93NUMPY\x01") ? 10 : 12;
  if (file.size() < dictionary) throw std::runtime_error("its header is cut short");
  size_t length = 0;
  for (size_t at = dictionary; at-- > 8;) length = length << 8 | file[at];
  if (dictionary + length > start.size()) {
    throw std::runtime_error("its header is cut short or too long");
  }

  static const std::regex kDictionary(R"(\{'descr':'([<>|])([biufc])([1-9]\d?)',)"
                                      R"('fortran_order':(True|False),'shape':\((.*)\),?\}\n)");
  std::string text = start.substr(dictionary, length);
  std::erase(text, ' ');
  std::smatch match;
  if (!std::regex_match(text, match, kDictionary)) {
    throw std::runtime_error("it has elements of another kind, or a damaged header");
  }
  return {.byte_order = *match[1].first,
          .kind = *match[2].first,
          .element_bytes = std::stoul(match[3]),
          .fortran_order = match[4] == "True",
          .shape = parse_shape(match[5]),
          .bytes = dictionary + length};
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
  const size_t element_bytes = header.element_bytes;
  if (header.byte_order == '>' && element_bytes > 1) throw std::runtime_error("it is big-endian");

  const Shape& shape = header.shape;
  const auto data = file.subspan(header.bytes);
  if (const size_t expected = element_count(shape) * element_bytes; expected != data.size()) {
    throw std::runtime_error(fmt::format("it is truncated or damaged, with {} bytes of data for {}",
                                         data.size(), expected));
  }
  const std::string type_name = type_name_of(header.kind, element_bytes);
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

}  // namespace systolix
