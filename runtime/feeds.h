// Users' arrays, as the samples of a batch. Errors are those of runtime/ports.h.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>

#include "runtime/ports.h"

namespace systolix {

// What one input gets in each sample of a batch.
struct Feed {
  std::string origin;
  std::optional<size_t> samples;    // none if one value serves them all
  std::function<Value(size_t)> at;  // called from any thread
};

// How errors name a file's array.
std::string origin_of(const std::string& file);

// A .npy file of the input's type, in any shape.
Value read_array(const ProgramTensor& input, const std::string& file);

// A stack's first axis comes before the input's shape, or takes the place of its batch of 1.
std::optional<size_t> samples_in_stack(const Shape& shape, const ProgramTensor& input);

// Whether such an array is a sample or a stack for the input. `type` is as numpy spells it.
bool could_feed(const ProgramTensor& input, std::string_view type, const Shape& shape);

// From one sample or a stack.
Feed feed_of(const ProgramTensor& input, const std::string& origin, const Value& array);

// On which the feeds must agree; none if each has a single value.
std::optional<size_t> count_samples(std::span<const Feed> feeds);

// A value from each feed.
std::vector<Value> sample_of(std::span<const Feed> feeds, size_t index);

}  // namespace systolix
