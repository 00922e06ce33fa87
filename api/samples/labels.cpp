#include "api/samples/labels.h"

#include <algorithm>

#include "core/support/error.h"
#include "core/support/file.h"
#include "core/support/text.h"
#include "kernels/elements.h"

namespace systolix {

Labels::Labels(const std::string& file, const std::vector<ProgramTensor>& outputs) {
  for_each_line(read_text_file(file), file, "bad-labels",
                [&](std::string_view line, int) { labels_.emplace_back(trimmed(line)); });
  while (!labels_.empty() && labels_.back().empty()) labels_.pop_back();

  const auto classes = [](const ProgramTensor& output) { return element_count(output.shape); };
  const auto output = std::ranges::find(outputs, std::ssize(labels_), classes);
  if (output == outputs.end()) {
    const int64_t first = outputs.empty() ? 0 : classes(outputs[0]);
    fail("bad-labels", "'{}' has {} labels, but the model's first output has {} elements{}", file,
         labels_.size(), first,
         std::abs(first - std::ssize(labels_)) == 1
             ? "; one of them may begin with a background class"
             : "");
  }
  output_ = output - outputs.begin();
  quantization_ = output->quantization;
}

std::vector<TopClass> Labels::top(const std::vector<Value>& outputs) const {
  constexpr size_t kShown = 5;
  const Value& value = outputs[output_];
  const Tensor tensor{"", value.type, {}, quantization_, std::nullopt};
  std::vector<TopClass> classes = with_element_type(value.type, [&]<typename T>(T) {
    std::vector<TopClass> all;
    for (const T element : value.bytes.as<T>()) {
      const double score = tensor.scale() * (static_cast<double>(element) - tensor.zero_point());
      all.push_back({all.size(), labels_[all.size()], score});
    }
    return all;
  });
  std::ranges::stable_sort(classes, std::greater(), &TopClass::score);
  classes.resize(std::min(classes.size(), kShown));
  return classes;
}

}  // namespace systolix
