// Text as people save it, for every reader of a text file, and numbers as people read them.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace systolix {

constexpr std::string_view kNonBreakingSpace = "\xc2\xa0";

// For a syntax error in YAML, whose usual causes cannot be seen in an editor.
constexpr std::string_view kYamlAdvice =
    "it needs plain spaces, not tabs or non-breaking ones, and lines that end in LF or CRLF";

// Calls visit(line, number from 1) on UTF-8 text, whichever way its lines end and with no
// byte-order mark. A UserError from it is given `code`, and begins with "SOURCE:LINE: ".
void for_each_line(std::string_view text, const std::string& source, std::string_view code,
                   const std::function<void(std::string_view line, int number)>& visit);

std::string_view trimmed(std::string_view text);  // of spaces, non-breaking ones too, and tabs
std::string lower_case(std::string_view text);    // of ASCII letters

// For a message: "line 3", or "lines 1, 2, 3, 5, 8 and 4 more".
std::string numbered(std::string_view noun, std::span<const int32_t> numbers);

// Decimal, such as "16", "+16", "016", "16.0" or "1.6e1". A count is whole and positive.
std::optional<double> parse_number(std::string_view text);
std::optional<int32_t> parse_count(std::string_view text);

// Decimal digits and nothing else, but for the minus sign that an integer may have.
std::optional<int32_t> parse_integer(std::string_view text);
std::optional<int32_t> parse_index(std::string_view text);

std::string with_commas(int64_t number);                    // "1,234,567"
std::string counted(int64_t count, std::string_view noun);  // "1 segment", "2 segments"

}  // namespace systolix
