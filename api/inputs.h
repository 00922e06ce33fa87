// A model's inputs, and the arrays that users give for them. Errors have the code "bad-input", and
// name the array by its `origin`, such as "'x.npy'".
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/program.h"

namespace systolix {

// A graph's inputs or outputs, described as a program's are.
std::vector<ProgramTensor> tensors_at(const Graph& graph, const std::vector<Port>& ports);

// The signature's name if there is one, since that is the name that the user chose.
const std::string& port_name(const ProgramTensor& tensor);

// "'a' int8[1,4], 'b' int8[1]"
std::string describe_ports(const std::vector<ProgramTensor>& tensors);

// Signature names come first, since a tensor may bear another's.
std::optional<size_t> find_port(const std::vector<ProgramTensor>& tensors, const std::string& name);

void check_input_count(const std::vector<ProgramTensor>& inputs, size_t given);

// `type` is as numpy spells it.
void check_type(const ProgramTensor& input, const std::string& origin, std::string_view type);

// How errors name a file's array.
std::string origin_of(const std::string& file);

// A .npy file of the input's type, in any shape.
Value read_array(const ProgramTensor& input, const std::string& file);

// The array may lack a batch axis of 1, and must otherwise have the input's shape and type.
Value as_sample(const ProgramTensor& input, const std::string& origin, Value array);

// What one input gets in each sample of a batch.
struct Feed {
  std::string origin;
  std::optional<size_t> samples;    // none if one value serves them all
  std::function<Value(size_t)> at;  // called from any thread
};

// From one sample, or a stack whose first axis comes before the input's shape or takes the place of
// its batch of 1.
Feed feed_of(const ProgramTensor& input, const std::string& origin, const Value& array);

// On which the feeds must agree; none if each has a single value.
std::optional<size_t> count_samples(std::span<const Feed> feeds);

// The values that a graph with the same inputs gets from sim/random/graph.h.
std::vector<Value> random_inputs(const std::vector<ProgramTensor>& inputs, uint32_t seed);

}  // namespace systolix
