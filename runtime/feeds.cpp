#include "runtime/feeds.h"

#include "core/support/error.h"
#include "runtime/npy.h"

namespace systolix {

std::string origin_of(const std::string& file) { return fmt::format("'{}'", file); }

Value read_array(const ProgramTensor& input, const std::string& file) {
  const NpyArray array = read_npy(file);
  check_type(input, origin_of(file), array.type_name);
  return {input.type, array.shape, array.bytes};
}

std::optional<size_t> samples_in_stack(const Shape& shape, const ProgramTensor& input) {
  if (shape.empty() || shape[0] == 0 || shape == input.shape) return std::nullopt;
  if (!is_sample({shape.begin() + 1, shape.end()}, input)) return std::nullopt;
  return shape[0];
}

bool could_feed(const ProgramTensor& input, std::string_view type, const Shape& shape) {
  return type == name_of(input.type) && (is_sample(shape, input) || samples_in_stack(shape, input));
}

Feed feed_of(const ProgramTensor& input, const std::string& origin, const Value& array) {
  const std::optional<size_t> samples = samples_in_stack(array.shape, input);
  if (!samples) {
    return {origin, std::nullopt, [one = as_sample(input, origin, array)](size_t) { return one; }};
  }
  const auto at = [=, bytes = array.bytes.size() / *samples](size_t i) {
    return as_sample(input, origin, {array.type, input.shape, array.bytes.slice(i * bytes, bytes)});
  };
  return {origin, samples, at};
}

std::optional<size_t> count_samples(std::span<const Feed> feeds) {
  const Feed* first = nullptr;
  for (const Feed& feed : feeds) {
    if (!feed.samples) continue;
    if (first == nullptr) first = &feed;
    if (feed.samples != first->samples) {
      fail("bad-input", "{} has {} samples, but {} has {}", feed.origin, *feed.samples,
           first->origin, *first->samples);
    }
  }
  return first == nullptr ? std::nullopt : first->samples;
}

std::vector<Value> sample_of(std::span<const Feed> feeds, size_t index) {
  std::vector<Value> values;
  values.reserve(feeds.size());
  for (const Feed& feed : feeds) values.push_back(feed.at(index));
  return values;
}

}  // namespace systolix
