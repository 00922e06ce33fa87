#include <csv.h>
#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "core/support/error.h"
#include "core/support/text.h"
#include "frontend/synthetic/builder.h"
#include "frontend/synthetic/synthetic.h"

namespace systolix {
namespace {

using Row = std::vector<std::string>;

// The numbers of a row, in SCALE-Sim's order and words.
const std::vector<std::string_view> kConvolutionColumns{
    "IFMAP Height", "IFMAP Width", "Filter Height", "Filter Width",
    "Channels",     "Num Filter",  "Strides"};
const std::vector<std::string_view> kMatrixColumns{"M", "N", "K"};
constexpr std::string_view kNameTitles[] = {"Layer name", "Name", "Layer"};  // the surest first

char delimiter_of(std::string_view text) {
  return std::ranges::max(std::string_view(",;\t"), {},
                          [&](char c) { return std::ranges::count(text, c); });
}

Row split(std::string_view line, char delimiter) {
  Row row;
  const auto add_cell = [](void* text, size_t size, void* cells) {
    static_cast<Row*>(cells)->emplace_back(trimmed({static_cast<const char*>(text), size}));
  };
  csv_parser parser{};
  csv_init(&parser, 0);
  csv_set_delim(&parser, delimiter);
  csv_set_space_func(&parser, [](unsigned char letter) { return letter == ' ' ? 1 : 0; });
  csv_parse(&parser, line.data(), line.size(), add_cell, nullptr, &row);
  csv_fini(&parser, add_cell, nullptr, &row);
  csv_free(&parser);
  return row;
}

// Titles match whatever their case, spacing and plural.
std::string title_key(std::string_view title) {
  std::string key = lower_case(title);
  std::erase_if(key, [](unsigned char letter) { return std::isalnum(letter) == 0; });
  if (key.ends_with('s')) key.pop_back();
  return key;
}

std::string cell_of(const Row& row, size_t column) {
  return column < row.size() ? row[column] : "";
}

bool is_number(const std::string& cell) { return parse_number(cell).has_value(); }

bool is_text(const std::string& cell) { return !cell.empty() && !is_number(cell); }

bool marks_depthwise(const std::string& name) { return name.find("DP") != std::string::npos; }

// A name may hold '#', as in "conv#2", so a comment after one needs a space beside its '#'.
size_t comment_after_name(const std::string& cell) {
  return std::min({cell.find(" #"), cell.find("\t#"), cell.find("# ")});
}

class Reader {
 public:
  void read(Row row, int line) {
    remove_comment(row);
    while (!row.empty() && row.back().empty()) row.pop_back();
    if (row.empty()) return;
    const bool is_data = std::any_of(row.begin() + 1, row.end(), is_number);
    if (is_data || has_header_ || layers_ > 0) return read_layer(row, line);
    if (row.size() <= kMatrixColumns.size()) return note({line}, "this is taken as a title");
    has_header_ = true;
    read_header(row, line);
  }

  Topology finish() && {
    if (layers_ == 0) fail("bad-topology", "the file has no row of a layer");
    if (!sparse_lines_.empty()) {
      note(sparse_lines_, "the sparsity column is unused: every weight is stored and multiplied");
    }
    if (!extra_lines_.empty()) note(extra_lines_, "the cells beside the layer's own are unused");
    if (!depthwise_lines_.empty()) {
      note(depthwise_lines_,
           "this looks depthwise, but is read as an ordinary convolution, as SCALE-Sim does; "
           "put DP in the name of a depthwise layer");
    }
    return {std::move(builder_).finish(), std::move(notes_)};
  }

 private:
  void note(const std::vector<int>& lines, std::string_view text) {
    notes_.push_back(fmt::format("{}: {}", numbered("line", lines), text));
  }

  // Only in the last column can a comment follow a name.
  void remove_comment(Row& row) const {
    const size_t names = name_column_.value_or(columns_.empty() ? 0 : find_names(row));
    for (size_t i = 0; i < row.size(); ++i) {
      size_t comment = row[i].find('#');
      if (i == names && comment > 0) {
        const bool is_last = !columns_.empty() && i > std::ranges::max(columns_);
        comment = is_last ? comment_after_name(row[i]) : std::string::npos;
      }
      if (comment == std::string::npos) continue;
      row[i] = std::string(trimmed(row[i].substr(0, comment)));
      row.resize(i + 1);
    }
  }

  void read_header(const Row& row, int line) {
    const auto column_of = [&](std::string_view title) -> size_t {
      return std::ranges::find(row, title_key(title), title_key) - row.begin();
    };
    for (const auto* titles : {&kConvolutionColumns, &kMatrixColumns}) {
      std::vector<size_t> columns(titles->size());
      std::ranges::transform(*titles, columns.begin(), column_of);
      if (std::ranges::count(columns, row.size()) > 0) continue;
      titles_ = titles;
      columns_ = columns;
      for (const std::string_view title : kNameTitles) {
        if (column_of(title) < row.size()) titled_names_.push_back(column_of(title));
      }
      for (size_t i = 0; i < row.size(); ++i) {
        if (title_key(row[i]).ends_with("name")) titled_names_.push_back(i);
      }
      return;
    }
    unknown_header_ = row;
    note({line}, "the header's titles are not SCALE-Sim's, so the columns are taken in its order");
  }

  void take_usual_order(const Row& first) {
    const auto numbers = std::count_if(first.begin() + 1, first.end(), is_number);
    titles_ = numbers > std::ssize(kMatrixColumns) ? &kConvolutionColumns : &kMatrixColumns;
    columns_.resize(titles_->size());
    std::iota(columns_.begin(), columns_.end(), 1);
    name_column_ = 0;

    // Those of the header's titles that are known must agree with that order.
    for (size_t i = 0; i < columns_.size(); ++i) {
      const std::string key = title_key((*titles_)[i]);
      if (std::ranges::count(unknown_header_, key, title_key) == 0) continue;
      if (title_key(cell_of(unknown_header_, columns_[i])) == key) continue;
      fail("bad-topology",
           "the header has {} out of its usual place, and lacks some titles; it needs all of {}",
           (*titles_)[i], fmt::join(*titles_, ", "));
    }
  }

  bool holds_numbers(size_t column) const { return std::ranges::count(columns_, column) > 0; }

  // Among the columns with a name's title, or all if none has one, the first with text: "Layer" may
  // only count the rows. If there is none, the names are numbers.
  size_t find_names(const Row& first) const {
    for (const size_t column : titled_names_) {
      if (is_text(cell_of(first, column))) return column;
    }
    if (!titled_names_.empty()) return titled_names_.front();
    for (size_t i = 0; i < first.size(); ++i) {
      if (!holds_numbers(i) && is_text(first[i])) return i;
    }
    size_t column = 0;
    while (holds_numbers(column)) ++column;
    return column;
  }

  void note_unused_cells(const Row& row, int line) {
    for (size_t i = 0; i < row.size(); ++i) {
      if (row[i].empty() || i == name_column_ || holds_numbers(i)) continue;
      (row[i].find(':') != std::string::npos ? sparse_lines_ : extra_lines_).push_back(line);
      return;
    }
  }

  std::vector<int32_t> numbers_in(const Row& row) const {
    std::vector<int32_t> numbers;
    for (size_t i = 0; i < columns_.size(); ++i) {
      const std::string cell = cell_of(row, columns_[i]);
      const std::optional<int32_t> number = parse_count(cell);
      if (!number || cell.ends_with(".000")) {  // which may be thousands
        fail("bad-topology", "{} is {}; a row is a name and then positive whole numbers for {}",
             (*titles_)[i], cell.empty() ? "missing" : fmt::format("'{}'", cell),
             fmt::join(*titles_, ", "));
      }
      numbers.push_back(*number);
    }
    return numbers;
  }

  void read_layer(const Row& row, int line) {
    if (titles_ == nullptr) take_usual_order(row);
    if (!name_column_) name_column_ = find_names(row);
    const std::vector<int32_t> n = numbers_in(row);
    const std::string name = cell_of(row, *name_column_);
    if (title_key(name) == "total") {
      fail("bad-topology", "this looks like a row of totals; remove it, or rename the layer");
    }
    if (titles_ == &kConvolutionColumns && !is_text(name) &&
        std::ranges::any_of(row, marks_depthwise)) {
      fail("bad-topology",
           "DP is in a cell that is not the layer's name, which is '{}'; give the title 'Layer "
           "name' only to the column of names",
           name);
    }
    note_unused_cells(row, line);
    try {
      if (titles_ == &kMatrixColumns) {
        // Several rows get a batch axis, so that reports do not take them for so many samples.
        const Shape input = n[0] > 1 ? Shape{1, n[0], n[2]} : Shape{1, n[2]};
        builder_.matrix_product({name, builder_.input(name + "/input", input)}, n[0], n[1]);
      } else {
        add_convolution(name, n, line);
      }
    } catch (const UserError& error) {
      fail("bad-topology", "the layer {}", error.what());
    }
    ++layers_;
  }

  void add_convolution(const std::string& name, const std::vector<int32_t>& n, int line) {
    const int32_t channels = n[4];
    const int32_t filters = n[5];
    const Window window{{n[2], n[6]}, {n[3], n[6]}};
    const SyntheticBuilder::Layer layer{name,
                                        builder_.input(name + "/input", {1, n[0], n[1], channels})};
    if (marks_depthwise(name)) {
      builder_.depthwise(layer, window, Padding::kRoundUp, filters);
      return;
    }
    builder_.convolution(layer, window, Padding::kRoundUp, filters);
    if (filters == 1 && n[2] > 1 && n[3] > 1) depthwise_lines_.push_back(line);
  }

  SyntheticBuilder builder_;
  const std::vector<std::string_view>* titles_ = nullptr;
  std::vector<size_t> columns_;       // parallel to the titles
  std::vector<size_t> titled_names_;  // columns that may hold the names, the surest first
  std::optional<size_t> name_column_;
  Row unknown_header_;  // a header that lacks some of the titles
  bool has_header_ = false;
  int layers_ = 0;
  std::vector<int> sparse_lines_, extra_lines_, depthwise_lines_;
  std::vector<std::string> notes_;
};

}  // namespace

Topology read_topology(std::string_view text, const std::string& source) {
  const char delimiter = delimiter_of(text);
  Reader reader;
  for_each_line(text, source, "bad-topology", [&](std::string_view line, int number) {
    reader.read(split(line, delimiter), number);
  });
  try {
    return std::move(reader).finish();
  } catch (const UserError& error) {
    fail("bad-topology", "{}: {}", source, error.what());
  }
}

}  // namespace systolix
