#include "api/samples/inputs.h"

#include <filesystem>

#include "core/support/error.h"

namespace systolix {

namespace fs = std::filesystem;

std::vector<std::string> assign_files(const std::vector<ProgramTensor>& inputs,
                                      const std::vector<std::string>& arguments) {
  std::vector<std::string> names;
  std::vector<std::string> given;
  for (const std::string& argument : arguments) {
    const size_t equals = argument.find('=');
    const std::string name = equals == std::string::npos ? "" : argument.substr(0, equals);
    std::error_code error;
    const bool is_file = name.empty() || (!find_port(inputs, name) && fs::exists(argument, error));
    names.push_back(is_file ? "" : name);
    given.push_back(is_file ? argument : argument.substr(equals + 1));
    if (given.back().empty()) fail("bad-input", "--input {} names no file", argument);
  }
  std::vector<std::string> files;
  for (const size_t argument : assign_arguments(inputs, names)) files.push_back(given[argument]);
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

}  // namespace systolix
