#include "cli/values.h"

#include <charconv>

#include "core/support/error.h"
#include "core/support/text.h"

namespace systolix::cli {
namespace {

// Two numbers with `separator` between them. Neither is negative, and the first is not the larger.
template <typename T>
std::optional<std::pair<T, T>> parse_pair(const std::string& text, char separator) {
  std::pair<T, T> pair;
  const char* const end = text.data() + text.size();
  const auto first = std::from_chars(text.data(), end, pair.first);
  if (first.ec != std::errc() || *first.ptr != separator || text[0] == '-') return std::nullopt;
  const auto second = std::from_chars(first.ptr + 1, end, pair.second);
  if (second.ec != std::errc() || second.ptr != end || pair.first > pair.second) {
    return std::nullopt;
  }
  return pair;
}

}  // namespace

ShapeOverride parse_shape(const std::string& argument) {
  const size_t equals = argument.rfind('=');
  ShapeOverride result{equals == std::string::npos ? "" : argument.substr(0, equals), {}};
  std::string extents = argument.substr(equals + 1);
  std::erase_if(extents, [](char c) { return c == '[' || c == ']' || c == '(' || c == ')'; });
  const char* const end = extents.data() + extents.size();
  for (const char* at = extents.data(); at != end;) {
    while (*at == ' ') ++at;
    int32_t& extent = result.shape.emplace_back();
    const auto [next, error] = std::from_chars(at, end, extent);
    if (error != std::errc() || extent < 1 || (next != end && *next != ',')) {
      fail("bad-shape", "--shape {}: expected positive numbers with commas, as in 1,224,224,3",
           argument);
    }
    at = next == end ? end : next + 1;
  }
  return result;
}

Variation parse_variation(const std::string& argument) {
  const size_t equals = argument.find('=');
  if (equals == std::string::npos) {
    fail("bad-target", "--vary {}: expected KEY=V1,V2,..., such as array.rows=8,16,32", argument);
  }
  Variation variation{std::string(trimmed(argument.substr(0, equals))), {}};
  for (size_t end = equals; end != std::string::npos;) {
    const size_t start = end + 1;
    end = argument.find(',', start);
    variation.values.emplace_back(trimmed(argument.substr(start, end - start)));
  }
  return variation;
}

std::pair<int64_t, int64_t> parse_cycles(const std::string& argument) {
  const auto cycles = parse_pair<int64_t>(argument, ':');
  if (!cycles) fail("usage", "--waves-cycles {}: expected FIRST:LAST, as in 1000:1200", argument);
  return *cycles;
}

Shard parse_shard(const std::string& argument) {
  const auto shard = parse_pair<uint32_t>(argument, '/');
  if (!shard || shard->first == 0) {
    fail("usage", "--shard {}: expected I/N with I from 1 to N, as in 2/8", argument);
  }
  return {shard->first - 1, shard->second};
}

}  // namespace systolix::cli
