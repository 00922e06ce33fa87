// More kinds of key for LineWriter and LineReader, for the text forms of the compiler's IRs. Each
// has the same call for both, so that one function can describe a record to both.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/support/error.h"
#include "core/support/text_line.h"

namespace systolix {

// A key that is left out while it has its usual value.
template <typename T>
void unless_usual(LineWriter& line, std::string_view key, const T& value,
                  const std::type_identity_t<T>& usual = {}) {
  if (value != usual) line(key, value);
}
template <typename T>
void unless_usual(LineReader& line, std::string_view key, T& value,
                  const std::type_identity_t<T>& usual = {}) {
  value = usual;
  line(key, value);
}

// Integers with commas. Four or more that repeat or count up are shortened: "0*3,5..8" reads as
// 0,0,0,5,6,7,8.
std::string with_runs(std::span<const int64_t> numbers);
std::vector<int64_t> expand_runs(std::string_view text);

// A vector or an array of integers, in that form.
template <typename List>
void number_list(LineWriter& line, std::string_view key, const List& list) {
  if (list.empty()) return;
  line.word(fmt::format("{}={}", key, with_runs(std::vector<int64_t>(list.begin(), list.end()))));
}
template <typename List>
void number_list(LineReader& line, std::string_view key, List& list) {
  std::string text;
  line(key, text);
  if (text.empty()) return;
  const std::vector<int64_t> numbers = expand_runs(text);
  if constexpr (requires { list.clear(); }) list.resize(numbers.size());
  if (list.size() != numbers.size()) fail("bad-assembly", "{} needs {} numbers", key, list.size());
  std::ranges::transform(numbers, list.begin(), [](int64_t number) {
    return static_cast<typename List::value_type>(number);
  });
}

// The same, left out while the list is `usual`.
template <typename List>
void number_list(LineWriter& line, std::string_view key, const List& list, const List& usual) {
  if (list != usual) number_list(line, key, list);
}
template <typename List>
void number_list(LineReader& line, std::string_view key, List& list, const List& usual) {
  list = usual;
  number_list(line, key, list);
}

// Two numbers as `key=first,second`, left out while both are `usual`.
template <typename T>
void number_pair(LineWriter& line, std::string_view key, const T& first, const T& second,
                 std::type_identity_t<T> usual = 0) {
  number_list(line, key, std::array{first, second}, std::array{usual, usual});
}
template <typename T>
void number_pair(LineReader& line, std::string_view key, T& first, T& second,
                 std::type_identity_t<T> usual = 0) {
  std::array both{usual, usual};
  number_list(line, key, both);
  first = both[0];
  second = both[1];
}

// An enumeration whose values have these names, in order. The first is the usual one.
template <typename Enum>
void named(LineWriter& line, std::string_view key, const Enum& value,
           std::span<const std::string_view> names) {
  if (value != Enum{}) line.word(fmt::format("{}={}", key, names[static_cast<size_t>(value)]));
}
template <typename Enum>
void named(LineReader& line, std::string_view key, Enum& value,
           std::span<const std::string_view> names) {
  std::string name(names.front());
  line(key, name);
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) fail("bad-assembly", "{} cannot be '{}'", key, name);
  value = static_cast<Enum>(found - names.begin());
}

// One member of each of the records, as a list.
template <typename Record, typename T>
void member_list(LineWriter& line, std::string_view key, const std::vector<Record>& records,
                 T Record::*member) {
  std::vector<T> numbers(records.size());
  std::ranges::transform(records, numbers.begin(), member);
  number_list(line, key, numbers);
}
template <typename Record, typename T>
void member_list(LineReader& line, std::string_view key, std::vector<Record>& records,
                 T Record::*member) {
  std::vector<T> numbers;
  number_list(line, key, numbers);
  if (records.empty()) records.resize(numbers.size());
  if (records.size() != numbers.size()) {
    fail("bad-assembly", "{} needs {} numbers", key, records.size());
  }
  for (size_t i = 0; i < numbers.size(); ++i) records[i].*member = numbers[i];
}

// Appends a line, whose keys come from keys(LineWriter&).
template <typename Keys>
void write_line(std::string& text, std::string_view keyword, const Keys& keys,
                std::string_view comment = {}) {
  LineWriter line(text, keyword);
  keys(line);
  line.end(comment);
}

// Calls `read` on each line that is not blank, and refuses the keys that it does not ask for.
void read_lines(std::string_view text, const std::string& source,
                const std::function<void(LineReader&)>& read);

}  // namespace systolix
