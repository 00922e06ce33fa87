// xtensor, the packaged reader of .npy files, needs the element type in advance, trusts the
// header's sizes, and reads out of bounds in a damaged one. So a YAML parser reads the header here.
#include "runtime/npy_header.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/support/error.h"
#include "core/support/text.h"
#include "core/support/yaml.h"

namespace systolix {
namespace {

constexpr size_t kLengthOffset = 8;  // after the mark and two bytes of version

struct ElementType {
  std::string_view name;
  size_t bytes;
  std::string_view other_spellings;  // between spaces
};

// The C names have the sizes of 64-bit Linux.
constexpr ElementType kElementTypes[] = {
    {"bool", 1, " b1 ? bool_ bool8 "},
    {"int8", 1, " i1 b byte "},
    {"uint8", 1, " u1 B ubyte "},
    {"int16", 2, " i2 h short "},
    {"uint16", 2, " u2 H ushort "},
    {"int32", 4, " i4 i intc "},
    {"uint32", 4, " u4 I uintc "},
    {"int64", 8, " i8 l q p int int_ int0 intp long longlong "},
    {"uint64", 8, " u8 L Q P uint uint0 uintp ulong ulonglong "},
    {"float16", 2, " f2 e half "},
    {"float32", 4, " f4 f single "},
    {"float64", 8, " f8 d double float float_ "},
};

void set_element_type(std::string_view description, NpyHeader& header) {
  std::string_view spelling = description;
  header.is_big_endian = spelling.starts_with('>');
  if (spelling.find_first_of("<>=|") == 0) spelling.remove_prefix(1);
  const auto* type = std::ranges::find_if(kElementTypes, [&](const ElementType& each) {
    return each.name == spelling ||
           each.other_spellings.find(fmt::format(" {} ", spelling)) != std::string_view::npos;
  });
  if (type == std::end(kElementTypes)) {
    fail("bad-npy", "its elements are of type '{}', and not integers, floats or booleans",
         description);
  }
  header.type_name = type->name;
  header.element_bytes = type->bytes;
}

Shape read_shape(const YAML::Node& extents) {
  constexpr double kMaxElements = 1e15;
  double room = 1;  // an empty array's other extents must not overflow either
  Shape shape;
  for (std::string digits : extents.as<std::vector<std::string>>()) {
    if (digits.ends_with('L')) digits.pop_back();  // Python 2's mark of a long integer
    const std::optional<int32_t> extent = parse_index(digits);
    room *= std::max(extent.value_or(1), 1);
    if (!extent || room > kMaxElements) fail("bad-npy", "its shape is impossible");
    shape.push_back(*extent);
  }
  return shape;
}

// With square brackets for its tuples, the Python dict is a YAML map.
NpyHeader read_dict(std::string text) try {
  std::ranges::replace(text, '(', '[');
  std::ranges::replace(text, ')', ']');
  const std::vector<YAML::Node> documents = load_yaml_documents(std::move(text));
  if (documents.size() != 1 || !documents[0].IsMap() || documents[0].size() != 3) {
    fail("bad-npy", "it has a damaged header");
  }
  const YAML::Node& dict = documents[0];
  if (dict["descr"].IsSequence()) fail("bad-npy", "its elements are records or arrays");

  NpyHeader header;
  set_element_type(dict["descr"].as<std::string>(), header);
  header.is_column_major = dict["fortran_order"].as<bool>();
  header.shape = read_shape(dict["shape"]);
  return header;
} catch (const YAML::Exception&) {
  fail("bad-npy", "it has a damaged header");
}

}  // namespace

NpyHeader parse_npy_header(std::span<const uint8_t> file) {
  const auto need = [&](uint64_t bytes) {
    if (file.size() < bytes) fail("bad-npy", "its header is cut short");
  };
  need(kLengthOffset);
  const int version = file[kNpyMark.size()];
  if (version < 1 || version > 3) fail("bad-npy", "it has the unknown format version {}", version);

  const size_t start = kLengthOffset + (version == 1 ? 2 : 4);
  need(start);
  uint64_t length = 0;
  for (size_t at = start; at-- > kLengthOffset;) length = length << 8 | file[at];
  need(start + length);

  const auto* text = reinterpret_cast<const char*>(file.data() + start);
  NpyHeader header = read_dict(std::string(text, length));
  header.data_offset = start + length;
  return header;
}

std::string npy_header_of(DataType type, const Shape& shape) {
  constexpr size_t kAlignment = 64;  // of the data
  constexpr size_t kStart = kLengthOffset + 2;
  const int bytes = size_of(type);
  std::string dict = fmt::format("{{'descr': '{}{}{}', 'fortran_order': False, 'shape': ({}{}), }}",
                                 bytes == 1 ? '|' : '<', name_of(type).front(), bytes,
                                 fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
  dict.append(kAlignment - (kStart + dict.size() + 1) % kAlignment, ' ').push_back('\n');
  const std::string version_and_length{1, 0, static_cast<char>(dict.size() % 256),
                                       static_cast<char>(dict.size() / 256)};
  return fmt::format("{}{}{}", kNpyMark, version_and_length, dict);
}

}  // namespace systolix
