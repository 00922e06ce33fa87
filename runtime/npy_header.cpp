#include "runtime/npy_header.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <set>

#include "core/support/error.h"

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

// Reads the Python literals of which the dict is made.
class DictParser {
 public:
  explicit DictParser(std::string_view text) : rest_(text) {}

  NpyHeader parse() && {
    std::set<std::string_view> keys;
    expect("{");
    read_items("}", [&] {
      const std::string_view key = string();
      keys.insert(key);
      expect(":");
      read_value(key);
    });
    skip_space();
    check(keys.size() == 3 && rest_.empty());
    return std::move(header_);
  }

 private:
  static void check(bool is_sound) {
    if (!is_sound) fail("bad-npy", "it has a damaged header");
  }

  void skip_space() {
    const auto skip_to = [&](size_t end) { rest_.remove_prefix(std::min(end, rest_.size())); };
    while (skip_to(rest_.find_first_not_of(" \t\r\n")), rest_.starts_with('#')) {
      skip_to(rest_.find('\n'));
    }
  }

  bool take(std::string_view token) {
    skip_space();
    const bool is_next = rest_.starts_with(token);
    if (is_next) rest_.remove_prefix(token.size());
    return is_next;
  }

  void expect(std::string_view token) { check(take(token)); }

  // Items with commas between them, and perhaps after the last.
  void read_items(std::string_view closer, const auto& read_item) {
    while (!take(closer)) {
      read_item();
      if (!take(",")) return expect(closer);
    }
  }

  std::string_view string() {
    take("u");  // Python 2's mark of Unicode
    check(rest_.find_first_of("'\"") == 0);
    const size_t end = rest_.find(rest_.front(), 1);
    check(end != std::string_view::npos);
    const std::string_view text = rest_.substr(1, end - 1);
    rest_.remove_prefix(end + 1);
    return text;
  }

  void read_shape() {
    constexpr double kMaxElements = 1e15;
    double room = 1;  // an empty array's other extents must not overflow either
    header_.shape.clear();
    expect("(");
    read_items(")", [&] {
      int32_t extent = -1;
      const char* end = std::from_chars(rest_.data(), rest_.data() + rest_.size(), extent).ptr;
      rest_.remove_prefix(end - rest_.data());
      take("L");  // Python 2's mark of a long integer
      room *= std::max(extent, 1);
      if (extent < 0 || room > kMaxElements) fail("bad-npy", "its shape is impossible");
      header_.shape.push_back(extent);
    });
  }

  void read_value(std::string_view key) {
    if (key == "descr") {
      if (take("[")) fail("bad-npy", "its elements are records with named fields");
      set_element_type(string(), header_);
    } else if (key == "fortran_order") {
      header_.is_column_major = take("True");
      if (!header_.is_column_major) expect("False");
    } else {
      check(key == "shape");
      read_shape();
    }
  }

  std::string_view rest_;
  NpyHeader header_;
};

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
  NpyHeader header = DictParser(std::string_view(text, length)).parse();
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
