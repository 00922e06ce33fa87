// Values for a model's inputs, from --input or from a seed.
#pragma once

#include <string>
#include <vector>

#include "cli/npy.h"
#include "core/program.h"

namespace systolix::cli {

// A graph's inputs or outputs, described as a program's are.
std::vector<ProgramTensor> tensors_at(const Graph& graph, const std::vector<Port>& ports);

// The signature's name if there is one, since that is the name that the user chose.
const std::string& port_name(const ProgramTensor& tensor);

// The file of each input. An argument is FILE or NAME=FILE, and those without a name fill the
// remaining inputs in order. The code of these errors is "bad-input".
std::vector<std::string> assign_files(const std::vector<ProgramTensor>& inputs,
                                      const std::vector<std::string>& arguments);

// A .npy file may lack a batch axis of 1, and must otherwise have its input's shape and type.
void check_input_type(const ProgramTensor& input, const std::string& file, const NpyArray& array);
Value read_input(const ProgramTensor& input, const std::string& file);
std::vector<Value> read_inputs(const std::vector<ProgramTensor>& inputs,
                               const std::vector<std::string>& arguments);

// The values that a graph with the same inputs gets from sim/random/graph.h.
std::vector<Value> random_inputs(const std::vector<ProgramTensor>& inputs, uint32_t seed);

}  // namespace systolix::cli
