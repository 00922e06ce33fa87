#include "api/samples/label_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <optional>

#include "core/support/error.h"
#include "core/support/file.h"
#include "core/support/text.h"
#include "core/support/yaml.h"

namespace systolix {
namespace {

using Lines = std::vector<std::string>;
using Entry = NumberColumn::Entry;
using Cells = std::vector<std::string_view>;  // within one line

constexpr int kLastColumn = -1;
constexpr int kColumns[] = {0, 1, 2, 3, kLastColumn};  // where numbers are looked for

// Without the quotes of a spreadsheet or of Python, or a delimiter after the last cell.
std::string_view bare(std::string_view cell) {
  cell = trimmed(cell.substr(0, cell.find_last_not_of(",; \t") + 1));
  const bool is_quoted =
      cell.size() >= 2 && cell.find_first_of("'\"") == 0 && cell.back() == cell.front();
  return is_quoted ? trimmed(cell.substr(1, cell.size() - 2)) : cell;
}

bool is_digit(char letter) { return std::isdigit(static_cast<uint8_t>(letter)) != 0; }

// "0,cat", "0: cat", "0. cat", "0) cat" and "0 - cat" have one, but "16:9" has none.
bool has_delimiter_at(std::string_view line, size_t at) {
  const std::string_view rest = line.substr(at);
  if (rest.starts_with(". ") || rest.starts_with(") ") || rest.starts_with("- ")) {
    return parse_index(trimmed(line.substr(0, at))).has_value();
  }
  if (rest.front() != ':') return rest.substr(0, 1).find_first_of(",;|=\t") == 0;
  return at == 0 || rest.size() == 1 || !is_digit(line[at - 1]) || !is_digit(rest[1]);
}

// At delimiters, or else at spaces, but not within double quotes.
Cells split(std::string_view line, bool is_delimited) {
  Cells cells;
  size_t start = 0;
  for (size_t at = 0; at <= line.size(); ++at) {
    if (at < line.size() && line[at] == '"' && trimmed(line.substr(start, at - start)).empty()) {
      at = std::min(line.find('"', at + 1), line.size() - 1);
    } else if (at == line.size() ||
               (is_delimited ? has_delimiter_at(line, at) : line[at] == ' ' || line[at] == '\t')) {
      if (is_delimited || at > start) cells.push_back(line.substr(start, at - start));
      start = at + 1;
    }
  }
  while (!cells.empty() && trimmed(cells.back()).empty()) cells.pop_back();
  return cells;
}

std::optional<Entry> entry_of(std::string_view line, int column, bool is_delimited) {
  const Cells cells = split(line, is_delimited);
  if (column == kLastColumn) column = static_cast<int>(cells.size()) - 1;
  if (column < 0 || column >= std::ssize(cells)) return std::nullopt;
  std::string_view digits = bare(cells[column]);
  if (is_delimited && digits.ends_with(".0")) digits.remove_suffix(2);  // a column of floats
  const std::optional<int32_t> number = parse_index(digits);
  if (!number) return std::nullopt;

  const size_t start = cells[column].data() - line.data();
  const size_t next = std::min(start + cells[column].size() + 1, line.size());
  const std::string label = fmt::format("{} {}", bare(line.substr(0, start == 0 ? 0 : start - 1)),
                                        bare(line.substr(next)));
  return Entry{*number, std::string(trimmed(label))};
}

// As in "1 star", "2 stars" and "3 stars", where the numbers must be part of the labels.
bool only_numbers_differ(const std::vector<Entry>& entries) {
  const auto singular = [](const Entry& entry) {
    return entry.label.substr(0, entry.label.size() - (entry.label.ends_with('s') ? 1 : 0));
  };
  return entries.size() > 1 &&
         std::ranges::count(entries, singular(entries[0]), singular) == std::ssize(entries);
}

std::optional<NumberColumn> read_column(const Lines& lines, int column, bool is_delimited) {
  std::vector<Entry> entries;
  size_t titles = 0;
  for (int64_t line = 0; line < std::ssize(lines); ++line) {
    if (bare(lines[line]).empty() || lines[line].starts_with('#')) continue;
    if (std::optional<Entry> entry = entry_of(lines[line], column, is_delimited)) {
      entry->line = line;
      entries.push_back(std::move(*entry));
    } else if (entries.empty()) {
      ++titles;
    } else {
      return std::nullopt;
    }
  }
  // A plain list may end in a few labels with numbers, and the others are then no titles.
  const size_t fewest = titles == 0 ? 1 : std::max<size_t>(titles, 2);
  if (entries.size() < fewest || only_numbers_differ(entries)) return std::nullopt;
  std::ranges::stable_sort(entries, {}, &Entry::number);
  return NumberColumn{std::move(entries), column == 0, is_delimited};
}

// What is between the double quotes of a cell, where "" stands for one.
std::optional<std::string> unquoted(std::string_view cell) {
  if (cell.size() < 2 || cell.front() != '"' || cell.back() != '"') return std::nullopt;
  std::string text;
  for (size_t at = 1; at + 1 < cell.size(); ++at) {
    if (cell[at] == '"' && (++at + 1 == cell.size() || cell[at] != '"')) return std::nullopt;
    text += cell[at];
  }
  return text;
}

// The one form that is never in doubt: each line is INDEX,"LABEL".
std::optional<NumberColumn> read_quoted(const Lines& lines) {
  std::vector<Entry> entries;
  for (const std::string_view line : lines) {
    const size_t comma = line.find(',');
    const std::optional<int32_t> index = parse_index(line.substr(0, comma));
    const std::optional<std::string> label = unquoted(line.substr(comma + 1));
    if (!index || !label) return std::nullopt;
    entries.push_back({*index, *label});
  }
  if (entries.empty()) return std::nullopt;
  std::ranges::stable_sort(entries, {}, &Entry::number);
  return NumberColumn{std::move(entries), true, true};
}

// {0: 'cat'}, {"0": "cat"}, {"0": ["n02121620", "cat"]} or {"cat": 0}, which are all YAML too.
NumberColumn read_dict(const std::string& text, const std::string& file) try {
  const auto is_quoted = [](const YAML::Node& node) { return node.Tag() == "!"; };
  std::vector<Entry> entries;
  const std::vector<YAML::Node> documents = load_yaml_documents(text);
  for (const auto& item : documents.at(0)) {
    const bool is_reversed = is_quoted(item.first) && item.second.IsScalar() &&
                             !is_quoted(item.second) && parse_index(item.second.Scalar());
    const auto key = (is_reversed ? item.second : item.first).as<std::string>();
    const YAML::Node& value = is_reversed ? item.first : item.second;
    const Lines names = value.IsSequence() ? value.as<Lines>() : Lines{value.as<std::string>()};
    const std::optional<int32_t> index = parse_index(key);
    if (!index) fail("bad-labels", "{}: the key '{}' is no index", file, key);
    entries.push_back({*index, fmt::to_string(fmt::join(names, " "))});
  }
  if (entries.empty()) fail("bad-labels", "{}: the dict has no labels", file);
  std::ranges::stable_sort(entries, {}, &Entry::number);
  return {std::move(entries), true, true};
} catch (const YAML::Exception& error) {
  fail("bad-labels", "{}: line {} is not part of a dict of labels: {}", file, error.mark.line + 1,
       error.msg);
}

}  // namespace

const Entry* NumberColumn::repeated() const {
  const auto entry = std::ranges::adjacent_find(entries, {}, &Entry::number);
  return entry == entries.end() ? nullptr : &*entry;
}

LabelFile read_label_file(const std::string& file) {
  LabelFile labels;
  for_each_line(read_text_file(file), file, "bad-labels",
                [&](std::string_view line, int) { labels.lines.emplace_back(trimmed(line)); });
  while (!labels.lines.empty() && labels.lines.back().empty()) labels.lines.pop_back();

  const std::string text = fmt::to_string(fmt::join(labels.lines, "\n"));
  if (text.ends_with('}') && text[text.find_first_not_of('\n')] == '{' &&
      text.find(':') != std::string::npos) {
    return {{}, {read_dict(text, file)}};
  }
  if (std::optional<NumberColumn> column = read_quoted(labels.lines)) return {{}, {*column}};
  for (const bool is_delimited : {true, false}) {
    for (const int column : kColumns) {
      if (auto numbers = read_column(labels.lines, column, is_delimited)) {
        labels.columns.push_back(std::move(*numbers));
      }
    }
  }
  return labels;
}

}  // namespace systolix
