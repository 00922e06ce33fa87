#include "core/support/text_keys.h"

#include <charconv>

#include "core/support/text.h"

namespace systolix {
namespace {

constexpr size_t kShortestRun = 4;

size_t run_length(std::span<const int64_t> numbers, uint64_t step) {
  size_t length = 1;
  while (length < numbers.size() &&
         static_cast<uint64_t>(numbers[length]) - numbers[length - 1] == step)
    ++length;
  return length;
}

bool take_sign(std::string_view& rest, std::string_view sign) {
  const bool is_there = rest.starts_with(sign);
  if (is_there) rest.remove_prefix(sign.size());
  return is_there;
}

int64_t take_number(std::string_view& rest) {
  int64_t number = 0;
  const auto [end, error] = std::from_chars(rest.data(), rest.data() + rest.size(), number);
  if (error != std::errc()) fail("bad-assembly", "'{}' does not begin with a number", rest);
  rest.remove_prefix(end - rest.data());
  return number;
}

}  // namespace

std::string with_runs(std::span<const int64_t> numbers) {
  std::vector<std::string> items;
  for (size_t length = 0; !numbers.empty(); numbers = numbers.subspan(length)) {
    if (length = run_length(numbers, 0); length >= kShortestRun) {
      items.push_back(fmt::format("{}*{}", numbers[0], length));
    } else if (length = run_length(numbers, 1); length >= kShortestRun) {
      items.push_back(fmt::format("{}..{}", numbers[0], numbers[length - 1]));
    } else {
      length = 1;
      items.push_back(fmt::to_string(numbers[0]));
    }
  }
  return fmt::to_string(fmt::join(items, ","));
}

std::vector<int64_t> expand_runs(std::string_view text) {
  std::vector<int64_t> numbers;
  do {
    numbers.push_back(take_number(text));
    if (take_sign(text, "*")) {
      for (int64_t count = take_number(text); count > 1; --count) numbers.push_back(numbers.back());
    } else if (take_sign(text, "..")) {
      for (const int64_t last = take_number(text); numbers.back() < last;)
        numbers.push_back(numbers.back() + 1);
    }
  } while (take_sign(text, ","));
  if (!text.empty()) fail("bad-assembly", "a list of numbers goes on with '{}'", text);
  return numbers;
}

void read_lines(std::string_view text, const std::string& source,
                const std::function<void(LineReader&)>& read) {
  for_each_line(text, source, "bad-assembly", [&](std::string_view each, int /*number*/) {
    LineReader line(each);
    if (line.keyword().empty()) return;
    read(line);
    line.end();
  });
}

}  // namespace systolix
