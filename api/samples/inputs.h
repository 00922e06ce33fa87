// Values for a model's inputs, from --input. The code of these errors is "bad-input".
#pragma once

#include <string>
#include <vector>

#include "runtime/feeds.h"

namespace systolix {

// The file of each input. An argument is FILE or NAME=FILE, and those without a name fill the
// remaining inputs in order.
std::vector<std::string> assign_files(const std::vector<ProgramTensor>& inputs,
                                      const std::vector<std::string>& arguments);

// One sample, from a .npy file for each input.
std::vector<Value> read_inputs(const std::vector<ProgramTensor>& inputs,
                               const std::vector<std::string>& arguments);

}  // namespace systolix
