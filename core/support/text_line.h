// Lines of the form `keyword word key=value ...  # comment`, as assembly text has them. A value is
// a number, a name, a quoted string or a list with commas. Reader and writer have the same call,
// line(key, value), so that one function can describe a record to both.
#pragma once

#include <fmt/format.h>

#include <concepts>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace systolix {

// The name of each value of an enumeration that can appear in a line.
template <typename Enum>
auto names_in_text(Enum value) {
  return value_names(value);
}

class LineWriter {
 public:
  LineWriter(std::string& text, std::string_view keyword) : text_(text) { text_ += keyword; }

  void word(std::string_view text) { append(" {}", text); }
  void hex(std::string_view key, std::span<const uint8_t> bytes);
  void end(std::string_view comment = {});

  // Empty strings and lists, and flags that are not set, are left out.
  void operator()(std::string_view key, const std::string& value);
  void operator()(std::string_view key, bool value) {
    if (value) word(key);
  }
  template <typename T>
  void operator()(std::string_view key, const std::vector<T>& values) {
    if (!values.empty()) append(" {}={}", key, fmt::join(values, ","));
  }
  template <typename T>
  void operator()(std::string_view key, T value) {
    if constexpr (std::is_enum_v<T>) {
      append(" {}={}", key, name_of(value));
    } else {
      append(" {}={}", key, value);
    }
  }

 private:
  template <typename... Args>
  void append(fmt::format_string<Args...> format, Args&&... args) {
    text_ += fmt::format(format, std::forward<Args>(args)...);
  }

  std::string& text_;
};

// Errors have the code "bad-assembly". A key that is absent leaves its value as it is.
class LineReader {
 public:
  explicit LineReader(std::string_view line);

  std::string_view keyword() const { return keyword_; }  // empty for a blank line

  // The word after the keyword, which must be one of `names`.
  size_t word(std::span<const std::string_view> names);
  std::vector<uint8_t> hex(std::string_view key);

  // Refuses any key that was not asked for.
  void end() const;

  template <typename T>
  void operator()(std::string_view key, T& value) {
    if (const auto text = take(key, std::is_same_v<T, bool>)) parse(key, *text, value);
  }
  template <std::integral T>
  void operator()(std::string_view key, T& value, int64_t min, int64_t max) {
    if (const auto text = take(key, false)) value = static_cast<T>(integer(key, *text, min, max));
  }

 private:
  struct Item {
    std::string_view key;
    std::optional<std::string_view> value;
    bool is_taken = false;
  };

  std::optional<std::string_view> take(std::string_view key, bool is_flag);

  static int64_t integer(std::string_view key, std::string_view text, int64_t min, int64_t max);
  static size_t choice(std::string_view key, std::string_view text,
                       std::span<const std::string_view> names);
  static void parse(std::string_view key, std::string_view text, std::string& value);
  static void parse(std::string_view key, std::string_view text, float& value);
  static void parse(std::string_view key, std::string_view text, double& value);

  template <typename T>
  static void parse(std::string_view key, std::string_view text, T& value) {
    if constexpr (std::is_enum_v<T>) {
      value = static_cast<T>(choice(key, text, names_in_text(value)));
    } else {
      using Limits = std::numeric_limits<T>;
      value = static_cast<T>(integer(key, text, Limits::min(), Limits::max()));
    }
  }

  template <typename T>
  static void parse(std::string_view key, std::string_view text, std::vector<T>& values) {
    for (size_t start = 0, comma = 0; comma != std::string_view::npos; start = comma + 1) {
      comma = text.find(',', start);
      parse(key, text.substr(start, comma - start), values.emplace_back());
    }
  }

  std::string_view keyword_;
  std::vector<Item> items_;
  std::vector<std::string_view> known_keys_;
};

}  // namespace systolix
