#include "cli/inputs.h"

#include <filesystem>

#include "core/error.h"
#include "core/text.h"

namespace systolix::cli {

std::vector<std::string> assign_files(const std::vector<ProgramTensor>& inputs,
                                      const std::vector<std::string>& arguments) {
  if (arguments.size() != inputs.size()) {
    fail("bad-input", "the model needs {}, not {}: {}", counted(std::ssize(inputs), "--input file"),
         arguments.size(), describe_ports(inputs));
  }
  std::vector<std::string> files(inputs.size());
  std::vector<std::string> unnamed;
  for (const std::string& argument : arguments) {
    const size_t equals = argument.find('=');
    const std::string name = equals == std::string::npos ? "" : argument.substr(0, equals);
    if (const std::optional<size_t> index = find_port(inputs, name)) {
      if (!files[*index].empty()) fail("bad-input", "input '{}' is given twice", name);
      files[*index] = argument.substr(equals + 1);
      if (files[*index].empty()) fail("bad-input", "--input {} names no file", argument);
    } else if (std::error_code error; name.empty() || std::filesystem::exists(argument, error)) {
      unnamed.push_back(argument);
    } else {
      fail("bad-input", "there is no file '{}' and no input '{}'; the model has {}", argument, name,
           describe_ports(inputs));
    }
  }
  auto next = unnamed.begin();
  for (std::string& file : files) {
    if (file.empty()) file = *next++;
  }
  return files;
}

std::vector<Value> read_inputs(const std::vector<ProgramTensor>& inputs,
                               const std::vector<std::string>& arguments) {
  std::vector<Value> values;
  for (const std::string& file : assign_files(inputs, arguments)) {
    const ProgramTensor& input = inputs[values.size()];
    values.push_back(as_sample(input, origin_of(file), read_array(input, file)));
  }
  return values;
}

}  // namespace systolix::cli
