#include "core/support/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "core/support/error.h"

namespace systolix {

void for_each_line(std::string_view text, const std::string& source, std::string_view code,
                   const std::function<void(std::string_view line, int number)>& visit) {
  constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  if (text.find('\0') != std::string_view::npos) {
    fail(code, "{}: this is a binary or UTF-16 file; save it as UTF-8 text", source);
  }
  for (int number = 1; !text.empty(); ++number) {
    const std::string_view line(
        text.begin(), std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; }));
    try {
      visit(line, number);
    } catch (const UserError& error) {
      fail(code, "{}:{}: {}", source, number, error.what());
    }
    text.remove_prefix(line.size());
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<size_t>(text.size(), 1));
  }
}

std::string_view trimmed(std::string_view text) {
  for (size_t before = 0; before != text.size();) {
    before = text.size();
    for (const std::string_view space : {{" "}, {"\t"}, kNonBreakingSpace}) {
      if (text.starts_with(space)) text.remove_prefix(space.size());
      if (text.ends_with(space)) text.remove_suffix(space.size());
    }
  }
  return text;
}

std::string lower_case(std::string_view text) {
  std::string result(text);
  for (char& letter : result)
    letter = static_cast<char>(std::tolower(static_cast<uint8_t>(letter)));
  return result;
}

std::string numbered(std::string_view noun, std::span<const int32_t> numbers) {
  constexpr size_t kMostShown = 5;
  const size_t shown = std::min(numbers.size(), kMostShown);
  std::string text = fmt::format("{}{} {}", noun, numbers.size() == 1 ? "" : "s",
                                 fmt::join(numbers.first(shown), ", "));
  if (shown < numbers.size()) text += fmt::format(" and {} more", numbers.size() - shown);
  return text;
}

std::optional<double> parse_number(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(value)) {
    return std::nullopt;
  }
  return value;
}

std::optional<int32_t> parse_count(std::string_view text) {
  const double value = parse_number(text).value_or(0);
  if (value < 1 || value > INT32_MAX || value != std::floor(value)) return std::nullopt;
  return static_cast<int32_t>(value);
}

std::optional<int32_t> parse_integer(std::string_view text) {
  int32_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

std::optional<int32_t> parse_index(std::string_view text) {
  return text.starts_with('-') ? std::nullopt : parse_integer(text);
}

std::string with_commas(int64_t number) { return fmt::format("{}", fmt::group_digits(number)); }

std::string counted(int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", with_commas(count), noun, count == 1 ? "" : "s");
}

}  // namespace systolix
