// A model's inputs and outputs, and the check of what users give for them. Errors have the code
// "bad-input", and name an array by its `origin`, such as "'x.npy'".
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/program/program.h"

namespace systolix {

// A graph's inputs or outputs, described as a program's are.
std::vector<ProgramTensor> tensors_at(const Graph& graph, const std::vector<Port>& ports);

// The signature's name if there is one, since that is the name that the user chose.
const std::string& port_name(const ProgramTensor& tensor);

// Signature names come first, since a tensor may bear another's.
std::optional<size_t> find_port(const std::vector<ProgramTensor>& tensors, const std::string& name);

// For a message: "'a' int8[1,4], 'b' int8[1,4]".
std::string describe_ports(const std::vector<ProgramTensor>& tensors);

void check_input_count(const std::vector<ProgramTensor>& inputs, size_t given);

// `type` is as numpy spells it.
void check_type(const ProgramTensor& input, const std::string& origin, std::string_view type);

// Whether the shape is the input's, or that without a batch axis of 1.
bool is_sample(Shape shape, const ProgramTensor& input);

// An array of the input's type and such a shape, with the input's own shape.
Value as_sample(const ProgramTensor& input, const std::string& origin, Value array);
std::vector<Value> as_sample(const std::vector<ProgramTensor>& inputs,
                             std::span<const Value> values);

}  // namespace systolix
