#include "api/samples/labels.h"

#include <algorithm>

#include "api/samples/label_file.h"
#include "core/support/error.h"
#include "kernels/elements.h"

namespace systolix {
namespace {

using Names = std::vector<std::string>;

constexpr std::string_view kWayOut =
    R"(write each line as INDEX,"LABEL", with the classes counted from 0)";

// The numbers 1 to N for N classes count from 1.
int first_index(const NumberColumn& column, int64_t classes) {
  return column.lowest() == 1 && std::ssize(column.entries) == classes ? 1 : 0;
}

// Indices may leave gaps, but the highest must be the last class: a file for 1,000 classes would
// mislabel 1,001 that begin with background.
bool fits(const NumberColumn& column, int64_t classes) {
  return column.repeated() == nullptr &&
         column.highest() - first_index(column, classes) == classes - 1;
}

// Whether the numbers begin as only indices do, so that it is an error if they do not fit. Numbers
// that repeat in a later column are something else, such as each class's group.
bool must_fit(const NumberColumn& column) {
  if (column.is_first) return column.lowest() <= (column.is_delimited ? 1 : 0);
  return column.is_delimited && column.lowest() == 0 && column.repeated() == nullptr;
}

Names labels_by(const NumberColumn& column, int64_t classes) {
  Names labels(classes);
  for (int64_t i = 0; i < classes; ++i) labels[i] = std::to_string(i);
  for (const auto& [number, label, line] : column.entries) {
    if (!label.empty()) labels[number - first_index(column, classes)] = label;
  }
  return labels;
}

// The column that is surely the index, if any: one that fits and is delimited, or else has a 0.
const NumberColumn* find_index(const LabelFile& contents, int64_t classes,
                               const std::string& file) {
  const NumberColumn* index = nullptr;
  for (const NumberColumn& column : contents.columns) {
    if (!fits(column, classes) || (!column.is_delimited && column.lowest() > 0)) continue;
    if (!column.is_delimited && std::ssize(contents.lines) == classes &&
        std::ssize(column.entries) < classes) {
      fail("bad-labels", "'{}' could have a title and indices, or a label on each line; {}", file,
           kWayOut);
    }
    if (index == nullptr) index = &column;
    constexpr auto kLine = &NumberColumn::Entry::line;
    if (column.is_delimited == index->is_delimited &&
        !std::ranges::equal(column.entries, index->entries, {}, kLine, kLine)) {
      fail("bad-labels", "'{}' has two columns that could be the index, and they disagree; {}",
           file, kWayOut);
    }
  }
  return index;
}

// A label for each class, if the file has that many classes.
std::optional<Names> labels_for(const LabelFile& contents, int64_t classes,
                                const std::string& file) {
  if (const NumberColumn* index = find_index(contents, classes, file)) {
    return labels_by(*index, classes);
  }
  if (std::ranges::any_of(contents.columns, must_fit)) return std::nullopt;

  // What is left is like "2 wheeler" and "1 rider", which may be indices or words of the labels.
  const bool has_line_for_each = std::ssize(contents.lines) == classes;
  for (const NumberColumn& column : contents.columns) {
    if (!fits(column, classes)) continue;
    if (!has_line_for_each) return labels_by(column, classes);
    for (const auto& [number, label, line] : column.entries) {
      if (number - first_index(column, classes) == line) continue;
      fail("bad-labels", "{}:{}: the {} in '{}' could be an index or part of the label; {}", file,
           line + 1, number, contents.lines[line], kWayOut);
    }
  }
  return has_line_for_each ? std::optional(contents.lines) : std::nullopt;
}

[[noreturn]] void refuse(const LabelFile& contents, int64_t classes, const std::string& file) {
  const auto index = contents.lines.empty() ? contents.columns.begin()
                                            : std::ranges::find_if(contents.columns, must_fit);
  const bool is_indexed = index != contents.columns.end();
  const std::string if_no_index =
      is_indexed && std::ssize(contents.lines) == classes
          ? fmt::format("; if the numbers are part of the labels, {}", kWayOut)
          : "";
  if (is_indexed && index->repeated() != nullptr) {
    fail("bad-labels", "{}: index {} is given twice{}", file, index->repeated()->number,
         if_no_index);
  }
  const int64_t count = is_indexed ? int64_t{index->highest()} + 1 : std::ssize(contents.lines);
  fail("bad-labels", "'{}' has {}, but the model's first output has {} elements{}{}", file,
       is_indexed ? fmt::format("indices for {} classes", count) : fmt::format("{} labels", count),
       classes,
       std::abs(classes - count) == 1 ? "; one of them may begin with a background class" : "",
       if_no_index);
}

}  // namespace

Labels::Labels(const std::string& file, const std::vector<ProgramTensor>& outputs) {
  const LabelFile contents = read_label_file(file);
  for (; output_ < outputs.size(); ++output_) {
    if (auto labels = labels_for(contents, element_count(outputs[output_].shape), file)) {
      labels_ = std::move(*labels);
      quantization_ = outputs[output_].quantization;
      return;
    }
  }
  refuse(contents, outputs.empty() ? 0 : element_count(outputs[0].shape), file);
}

std::vector<TopClass> Labels::top(const std::vector<Value>& outputs) const {
  constexpr size_t kShown = 5;
  const Value& value = outputs[output_];
  const Tensor tensor{"", value.type, {}, quantization_, std::nullopt};
  std::vector<TopClass> classes = with_element_type(value.type, [&]<typename T>(T) {
    std::vector<TopClass> all;
    for (const T element : value.bytes.as<T>()) {
      const double score = tensor.scale() * (static_cast<double>(element) - tensor.zero_point());
      all.push_back({all.size(), {}, score});
    }
    return all;
  });
  std::ranges::stable_sort(classes, std::greater(), &TopClass::score);

  // A new vector, since a run keeps one for each of its samples.
  std::vector<TopClass> best(classes.begin(), classes.begin() + std::min(classes.size(), kShown));
  for (TopClass& each : best) each.label = labels_[each.index];
  return best;
}

}  // namespace systolix
