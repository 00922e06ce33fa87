// Files for a model's inputs. The code of these errors is "bad-input".
#pragma once

#include <string>
#include <vector>

#include "reports/inputs.h"
#include "runtime/feeds.h"

namespace systolix {

// One for each input, in the model's order. An argument is FILE, NAME=FILE or INDEX=FILE. Those
// with neither fill the remaining inputs in order, unless two could trade places.
std::vector<InputFile> assign_files(const std::vector<ProgramTensor>& inputs,
                                    const std::vector<std::string>& arguments);

struct InputValues {
  std::vector<Value> values;
  std::vector<InputFile> files;
};

// One sample, from a .npy file for each input.
InputValues read_inputs(const std::vector<ProgramTensor>& inputs,
                        const std::vector<std::string>& arguments);

}  // namespace systolix
