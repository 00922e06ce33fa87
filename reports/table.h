// Text for people and for spreadsheets. Names come from users' files, so they are kept harmless.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/support/text.h"

namespace systolix {

// With '?' for each control character, which a terminal might obey.
std::string printable(std::string_view text);
std::string printable_lines(std::string_view text);  // the same, but line ends stay

std::string shortened(const std::string& text, size_t width);  // "...its end"

class Table {
 public:
  struct Column {
    std::string title;
    bool is_number = false;  // aligned to the right
  };

  explicit Table(std::vector<Column> columns);

  void add_row(std::vector<std::string> cells);

  std::string text() const;
  std::string csv() const;

 private:
  std::vector<Column> columns_;
  std::vector<std::vector<std::string>> rows_;  // the titles first
};

}  // namespace systolix
