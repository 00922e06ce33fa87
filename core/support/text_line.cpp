#include "core/support/text_line.h"

#include <algorithm>
#include <charconv>

#include "core/support/error.h"
#include "core/support/text.h"

namespace systolix {
namespace {

constexpr std::string_view kSpace = " \t";
constexpr std::string_view kHexDigits = "0123456789abcdef";

bool is_control(unsigned char letter) { return letter < ' ' || letter == 0x7f; }

template <typename T, typename... Base>
bool parse_whole(std::string_view text, T& value, Base... base) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base...);
  return error == std::errc() && end == text.data() + text.size();
}

template <typename T>
void parse_real(std::string_view key, std::string_view text, T& value) {
  if (!parse_whole(text, value)) fail("bad-assembly", "{} is '{}'; it must be a number", key, text);
}

uint8_t parse_hex_byte(std::string_view key, std::string_view digits) {
  uint8_t byte = 0;
  if (digits.size() != 2 || !parse_whole(digits, byte, 16)) {
    fail("bad-assembly", "{} has '{}' where two hexadecimal digits should be", key, digits);
  }
  return byte;
}

void skip_space(std::string_view& rest) {
  rest.remove_prefix(std::min(rest.find_first_not_of(kSpace), rest.size()));
}

// Cuts off a quoted string, or else everything up to one of `delimiters`, and the space after it.
std::string_view take_token(std::string_view& rest, std::string_view delimiters) {
  const bool is_quoted = rest.starts_with('"');
  const size_t end = is_quoted ? rest.find('"', 1) : rest.find_first_of(delimiters);
  if (is_quoted && end == std::string_view::npos) fail("bad-assembly", "a quote is not closed");
  const std::string_view token = is_quoted ? rest.substr(1, end - 1) : rest.substr(0, end);
  if (!is_quoted && token.find(kNonBreakingSpace) != std::string_view::npos) {
    fail("bad-assembly", "'{}' has a non-breaking space; use a plain one", token);
  }
  rest.remove_prefix(token.size() + (is_quoted ? 2 : 0));
  skip_space(rest);
  return token;
}

}  // namespace

void LineWriter::hex(std::string_view key, std::span<const uint8_t> bytes) {
  append(" {}=", key);
  for (const uint8_t byte : bytes) {
    text_ += kHexDigits[byte / 16];
    text_ += kHexDigits[byte % 16];
  }
}

void LineWriter::end(std::string_view comment) {
  if (!comment.empty()) text_ += "  # ";
  for (const char letter : comment) text_ += is_control(letter) ? '?' : letter;
  text_ += '\n';
}

void LineWriter::operator()(std::string_view key, const std::string& value) {
  if (value.empty()) return;
  append(" {}=\"", key);
  for (const char letter : value) {
    if (is_control(letter) || letter == '"' || letter == '\\') {
      append("\\x{:02x}", static_cast<uint8_t>(letter));
    } else {
      text_ += letter;
    }
  }
  text_ += '"';
}

LineReader::LineReader(std::string_view line) {
  skip_space(line);
  keyword_ = take_token(line, " \t#");
  while (!line.empty() && !line.starts_with('#')) {
    if (keyword_.empty()) fail("bad-assembly", "the line does not begin with a keyword");
    Item item{take_token(line, " \t#="), std::nullopt};
    if (line.starts_with('=')) {
      line.remove_prefix(1);
      skip_space(line);
      item.value = take_token(line, " \t#");
    }
    items_.push_back(item);
  }
}

size_t LineReader::word(std::span<const std::string_view> names) {
  const bool has_word = !items_.empty() && !items_.front().value;
  const size_t index = choice("the operation", has_word ? items_.front().key : "", names);
  items_.erase(items_.begin());
  return index;
}

std::vector<uint8_t> LineReader::hex(std::string_view key) {
  const std::string_view text = take(key, false).value_or("");
  std::vector<uint8_t> bytes;
  for (size_t at = 0; at < text.size(); at += 2) {
    bytes.push_back(parse_hex_byte(key, text.substr(at, 2)));
  }
  return bytes;
}

void LineReader::end() const {
  for (const Item& item : items_) {
    if (item.is_taken) continue;
    fail("bad-assembly", "{} has no key '{}'; its keys are {}", keyword_, item.key,
         fmt::join(known_keys_, ", "));
  }
}

std::optional<std::string_view> LineReader::take(std::string_view key, bool is_flag) {
  known_keys_.push_back(key);
  std::optional<std::string_view> found;
  for (Item& item : items_) {
    if (item.key != key) continue;
    if (found) fail("bad-assembly", "{} is given twice", key);
    if (!item.value && !is_flag) fail("bad-assembly", "{0} needs a value, as {0}=VALUE", key);
    item.is_taken = true;
    found = item.value.value_or("1");
  }
  return found;
}

int64_t LineReader::integer(std::string_view key, std::string_view text, int64_t min, int64_t max) {
  const bool is_hex = text.starts_with("0x") || text.starts_with("0X");
  int64_t value = 0;
  if (!parse_whole(text.substr(is_hex ? 2 : 0), value, is_hex ? 16 : 10) || value < min ||
      value > max) {
    fail("bad-assembly", "{} is '{}'; it must be a whole number from {} to {}", key, text, min,
         max);
  }
  return value;
}

size_t LineReader::choice(std::string_view key, std::string_view text,
                          std::span<const std::string_view> names) {
  const auto found = std::find(names.begin(), names.end(), text);
  if (found == names.end()) {
    fail("bad-assembly", "{} is '{}'; it must be one of {}", key, text, fmt::join(names, ", "));
  }
  return found - names.begin();
}

void LineReader::parse(std::string_view key, std::string_view text, std::string& value) {
  value.clear();
  while (!text.empty()) {
    const bool is_escape = text.starts_with("\\x");
    value += is_escape ? static_cast<char>(parse_hex_byte(key, text.substr(2, 2))) : text.front();
    text.remove_prefix(is_escape ? 4 : 1);
  }
}

void LineReader::parse(std::string_view key, std::string_view text, float& value) {
  parse_real(key, text, value);
}

void LineReader::parse(std::string_view key, std::string_view text, double& value) {
  parse_real(key, text, value);
}

}  // namespace systolix
