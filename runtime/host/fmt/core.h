// Takes the place of the {fmt} library in exported host steps. They use it only for the text of
// exceptions, which never leave them, so this keeps the format string and drops the arguments.
#pragma once

#include <string>
#include <string_view>

namespace fmt {

template <typename...>
struct FormatString {
  using Type = std::string_view;
};

template <typename... Args>
using format_string = typename FormatString<Args...>::Type;

template <typename... Args>
std::string format(std::string_view text, const Args&... /*arguments*/) {
  return std::string(text);
}

template <typename Range>
const Range& join(const Range& range, std::string_view /*separator*/) {
  return range;
}

}  // namespace fmt
