#include "api/samples/label_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <optional>
#include <set>

#include "core/support/error.h"
#include "core/support/file.h"
#include "core/support/text.h"
#include "core/support/yaml.h"
#include "runtime/arguments.h"

namespace systolix {
namespace {

using Lines = std::vector<std::string>;
using ByIndex = std::map<int32_t, std::string>;

constexpr std::string_view kDelimiters = ",;:\t";

struct Entry {
  int32_t index = 0;
  std::string label;
  bool is_delimited = false;  // by more than a space, so the number is hardly a word of the label
};

// Without the quotes of a spreadsheet or of Python, or a delimiter after the last cell.
std::string_view bare(std::string_view cell) {
  cell = trimmed(cell.substr(0, cell.find_last_not_of(",; \t") + 1));
  const bool is_quoted =
      cell.size() >= 2 && cell.find_first_of("'\"") == 0 && cell.back() == cell.front();
  return is_quoted ? trimmed(cell.substr(1, cell.size() - 2)) : cell;
}

std::optional<Entry> entry_of(std::string_view index, std::string_view label, bool is_delimited) {
  index = bare(index);
  if (is_delimited && index.ends_with(".0")) index.remove_suffix(2);  // a column of floats
  const std::optional<int32_t> number = parse_index(index);
  if (!number || bare(label).empty()) return std::nullopt;
  return Entry{*number, std::string(bare(label)), is_delimited};
}

// "0 cat", "0: cat", "0,cat", "0. cat", "0) cat" or "0 - cat".
std::optional<Entry> index_first(std::string_view line) {
  const size_t delimiter = line.find_first_of(kDelimiters);
  if (delimiter != std::string_view::npos) {
    if (auto entry = entry_of(line.substr(0, delimiter), line.substr(delimiter + 1), true)) {
      return entry;
    }
  }
  const size_t end = std::min(line.find_first_not_of("0123456789"), line.size());
  const std::string_view index = line.substr(0, end);
  const std::string_view rest = trimmed(line.substr(end));
  if (rest.starts_with(". ") || rest.starts_with(") ") || rest.starts_with("- ")) {
    return entry_of(index, rest.substr(1), true);
  }
  const bool has_space = end + rest.size() < line.size();
  return has_space ? entry_of(index, rest, false) : std::nullopt;
}

// "cat,0" or "cat: 0", but not "class 0".
std::optional<Entry> index_last(std::string_view line) {
  line = line.substr(0, line.find_last_not_of(kDelimiters) + 1);
  const size_t delimiter = line.find_last_of(kDelimiters);
  if (delimiter == std::string_view::npos) return std::nullopt;
  return entry_of(line.substr(delimiter + 1), line.substr(0, delimiter), true);
}

// As in "1 star", "2 stars" and "3 stars", where only the numbers tell the labels apart.
bool numbers_belong_to_labels(const std::vector<Entry>& entries) {
  std::set<std::string_view> words;
  for (const Entry& entry : entries) {
    const std::string_view label = entry.label;
    words.insert(label.substr(0, label.size() - (label.ends_with('s') ? 1 : 0)));
  }
  return 2 * words.size() <= entries.size();
}

// Fills `by_index` if, after any titles, every line that has anything in it is an entry.
void read_index_column(LabelFile& labels, std::optional<Entry> (*parse)(std::string_view)) {
  std::vector<Entry> entries;
  bool has_title = false;
  for (const std::string& line : labels.lines) {
    if (bare(line).empty() || line.starts_with('#')) continue;
    if (const std::optional<Entry> entry = parse(line)) {
      entries.push_back(*entry);
    } else if (entries.empty()) {
      has_title = true;
    } else {
      return;
    }
  }
  const bool is_delimited = std::ranges::all_of(entries, &Entry::is_delimited);
  if (!is_delimited && numbers_belong_to_labels(entries)) return;

  // "1 euro" and "1:2" may be plain labels, but "1,euro" is none.
  const bool is_certain = is_delimited && std::ranges::any_of(entries, [](const Entry& entry) {
                            return std::isdigit(static_cast<uint8_t>(entry.label.front())) == 0;
                          });
  ByIndex by_index;
  for (const Entry& entry : entries) {
    if (by_index.emplace(entry.index, entry.label).second) continue;
    if (!is_certain) return;
    fail("bad-labels", "index {} is given twice", entry.index);
  }
  if (is_certain && has_title) labels.lines.clear();
  labels.by_index = std::move(by_index);
  labels.has_title = has_title;
}

// {0: 'cat'}, {"0": "cat"}, {"0": ["n02121620", "cat"]} or {"cat": 0}, which are all YAML too.
ByIndex read_dict(const std::string& text) try {
  const auto is_quoted = [](const YAML::Node& node) { return node.Tag() == "!"; };
  ByIndex by_index;
  const std::vector<YAML::Node> documents = load_yaml_documents(text);
  for (const auto& item : documents.at(0)) {
    const bool is_reversed = is_quoted(item.first) && item.second.IsScalar() &&
                             !is_quoted(item.second) && parse_index(item.second.Scalar());
    const auto key = (is_reversed ? item.second : item.first).as<std::string>();
    const YAML::Node& value = is_reversed ? item.first : item.second;
    const Lines names = value.IsSequence() ? value.as<Lines>() : Lines{value.as<std::string>()};
    const std::optional<int32_t> index = parse_index(key);
    if (!index) fail("bad-labels", "the key '{}' is no index", key);
    if (!by_index.emplace(*index, fmt::to_string(fmt::join(names, " "))).second) {
      fail("bad-labels", "index {} is given twice", *index);
    }
  }
  return by_index;
} catch (const YAML::Exception& error) {
  fail("bad-labels", "line {} is not part of a dict of labels: {}", error.mark.line + 1, error.msg);
}

}  // namespace

LabelFile read_label_file(const std::string& file) {
  LabelFile labels;
  for_each_line(read_text_file(file), file, "bad-labels",
                [&](std::string_view line, int) { labels.lines.emplace_back(trimmed(line)); });
  while (!labels.lines.empty() && labels.lines.back().empty()) labels.lines.pop_back();

  const std::string text = fmt::to_string(fmt::join(labels.lines, "\n"));
  try {
    if (text.ends_with('}') && text[text.find_first_not_of('\n')] == '{' &&
        text.find(':') != std::string::npos) {
      return {{}, read_dict(text)};
    }
    read_index_column(labels, index_first);
    if (labels.by_index.empty()) read_index_column(labels, index_last);
  } catch (const UserError& error) {
    fail("bad-labels", "{}: {}", file, error.what());
  }
  return labels;
}

}  // namespace systolix
