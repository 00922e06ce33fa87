#include "reports/table.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/support/error.h"

namespace systolix {
namespace {

// A wider cell sticks out of its column. Were every row padded to match, one operator with
// thousands of inputs would make the table's size grow with the square of the model's.
constexpr size_t kWidestColumn = 64;

bool is_control(unsigned char byte) { return byte < ' ' || byte == 0x7f; }
bool begins_character(unsigned char byte) { return (byte & 0xc0) != 0x80; }  // in UTF-8

size_t width_of(const std::string& text) {
  return std::count_if(text.begin(), text.end(), begins_character);
}

std::string csv_cell(std::string text) {
  // A spreadsheet would take these for the start of a formula.
  if (text.find_first_of("=+-@") == 0) text.insert(text.begin(), '\'');
  if (text.find_first_of(",;\"") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char letter : text) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

}  // namespace

std::string printable(std::string_view text) {
  std::string result(text);
  std::replace_if(result.begin(), result.end(), is_control, '?');
  return result;
}

std::string printable_lines(std::string_view text) {
  std::string result(text);
  std::replace_if(
      result.begin(), result.end(), [](char c) { return c != '\n' && is_control(c); }, '?');
  return result;
}

std::string shortened(const std::string& text, size_t width) {
  constexpr std::string_view kDots = "...";
  if (text.size() <= width) return text;
  const auto tail = static_cast<ptrdiff_t>(width - kDots.size());
  return std::string(kDots).append(std::find_if(text.end() - tail, text.end(), begins_character),
                                   text.end());
}

Table::Table(std::vector<Column> columns) : columns_(std::move(columns)) {
  std::vector<std::string> titles;
  titles.reserve(columns_.size());
  for (const Column& column : columns_) titles.push_back(column.title);
  add_row(std::move(titles));
}

void Table::add_row(std::vector<std::string> cells) {
  SYSTOLIX_CHECK(cells.size() == columns_.size());
  for (std::string& cell : cells) cell = printable(cell);
  rows_.push_back(std::move(cells));
}

std::string Table::text() const {
  std::vector<size_t> widths(columns_.size());
  for (const auto& row : rows_) {
    for (size_t i = 0; i < row.size(); ++i) {
      const size_t width = width_of(row[i]);
      if (width <= kWidestColumn) widths[i] = std::max(widths[i], width);
    }
  }
  std::string result;
  for (const auto& row : rows_) {
    std::string line;
    for (size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths[i] - std::min(widths[i], width_of(row[i])), ' ');
      line += (columns_[i].is_number ? padding + row[i] : row[i] + padding) + "  ";
    }
    result += line.erase(line.find_last_not_of(' ') + 1) + '\n';
  }
  return result;
}

std::string Table::csv() const {
  std::string result;
  for (std::vector<std::string> row : rows_) {
    std::transform(row.begin(), row.end(), row.begin(), csv_cell);
    result += fmt::format("{}\n", fmt::join(row, ","));
  }
  return result;
}

}  // namespace systolix
