#include "api/samples/labels.h"

#include <algorithm>

#include "api/samples/label_file.h"
#include "core/support/error.h"
#include "kernels/elements.h"

namespace systolix {
namespace {

// A label for each class, if the file has that many classes. Indices may leave gaps, but the last
// must be the last class: a file for 1,000 classes would mislabel 1,001 that begin with background.
std::optional<std::vector<std::string>> labels_for(const LabelFile& file, int64_t classes) {
  const bool has_line_for_each = std::ssize(file.lines) == classes;
  if (!file.by_index.empty() && !(file.has_title && has_line_for_each)) {
    const int64_t last = file.by_index.rbegin()->first;
    const bool counts_from_one = !file.by_index.contains(0) && std::ssize(file.by_index) == classes;
    const int first = counts_from_one ? 1 : 0;
    if (last - first + 1 == classes) {
      std::vector<std::string> labels(classes);
      for (int64_t i = 0; i < classes; ++i) labels[i] = std::to_string(i);
      for (const auto& [index, label] : file.by_index) labels[index - first] = label;
      return labels;
    }
  }
  return has_line_for_each ? std::optional(file.lines) : std::nullopt;
}

}  // namespace

Labels::Labels(const std::string& file, const std::vector<ProgramTensor>& outputs) {
  const LabelFile contents = read_label_file(file);
  for (; output_ < outputs.size(); ++output_) {
    if (auto labels = labels_for(contents, element_count(outputs[output_].shape))) {
      labels_ = std::move(*labels);
      quantization_ = outputs[output_].quantization;
      return;
    }
  }

  const bool is_indexed = !contents.by_index.empty();
  const int64_t count =
      is_indexed ? int64_t{contents.by_index.rbegin()->first} + 1 : std::ssize(contents.lines);
  const int64_t first = outputs.empty() ? 0 : element_count(outputs[0].shape);
  fail("bad-labels", "'{}' has {}, but the model's first output has {} elements{}", file,
       is_indexed ? fmt::format("indices for {} classes", count) : fmt::format("{} labels", count),
       first,
       std::abs(first - count) == 1 ? "; one of them may begin with a background class" : "");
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
