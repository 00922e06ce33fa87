#include "cli/inputs.h"

#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "cli/npy.h"
#include "cli/table.h"
#include "core/error.h"
#include "core/quantized.h"
#include "sim/random/graph.h"

namespace systolix::cli {
namespace {

std::string list_of(const std::vector<ProgramTensor>& inputs) {
  std::vector<std::string> items;
  items.reserve(inputs.size());
  for (const ProgramTensor& input : inputs) {
    items.push_back(
        fmt::format("'{}' {}{}", port_name(input), name_of(input.type), to_string(input.shape)));
  }
  return fmt::to_string(fmt::join(items, ", "));
}

// Which input NAME=FILE names. Signature names come first, since a tensor may bear another's.
std::optional<size_t> named_input(const std::vector<ProgramTensor>& inputs,
                                  const std::string& name) {
  for (const auto member : {&ProgramTensor::signature_name, &ProgramTensor::name}) {
    for (size_t i = 0; i < inputs.size(); ++i) {
      if (!name.empty() && inputs[i].*member == name) return i;
    }
  }
  return std::nullopt;
}

std::string way_to_type(const ProgramTensor& input) {
  const std::string_view type = name_of(input.type);
  if (input.quantization.empty() || input.quantization.per_channel()) {
    return fmt::format("convert it with x.astype(numpy.{})", type);
  }
  const Range range = range_of(input.type);
  return fmt::format(
      "quantize real values with numpy.round(x / {} {:+}).clip({}, {}).astype(numpy.{})",
      input.quantization.scales[0], input.quantization.zero_points[0], range.min, range.max, type);
}

}  // namespace

std::vector<ProgramTensor> tensors_at(const Graph& graph, const std::vector<Port>& ports) {
  std::vector<ProgramTensor> tensors;
  for (const Port& port : ports) {
    const Tensor& tensor = graph.tensors[port.tensor];
    tensors.push_back({tensor.name, port.signature_name, port.tensor, tensor.type, tensor.shape,
                       tensor.quantization});
  }
  return tensors;
}

const std::string& port_name(const ProgramTensor& tensor) {
  return tensor.signature_name.empty() ? tensor.name : tensor.signature_name;
}

std::vector<std::string> assign_files(const std::vector<ProgramTensor>& inputs,
                                      const std::vector<std::string>& arguments) {
  if (arguments.size() != inputs.size()) {
    fail("bad-input", "the model needs {}, not {}: {}", counted(std::ssize(inputs), "--input file"),
         arguments.size(), list_of(inputs));
  }
  std::vector<std::string> files(inputs.size());
  std::vector<std::string> unnamed;
  for (const std::string& argument : arguments) {
    const size_t equals = argument.find('=');
    const std::string name = equals == std::string::npos ? "" : argument.substr(0, equals);
    if (const std::optional<size_t> index = named_input(inputs, name)) {
      if (!files[*index].empty()) fail("bad-input", "input '{}' is given twice", name);
      files[*index] = argument.substr(equals + 1);
      if (files[*index].empty()) fail("bad-input", "--input {} names no file", argument);
    } else if (std::error_code error; name.empty() || std::filesystem::exists(argument, error)) {
      unnamed.push_back(argument);
    } else {
      fail("bad-input", "there is no file '{}' and no input '{}'; the model has {}", argument, name,
           list_of(inputs));
    }
  }
  auto next = unnamed.begin();
  for (std::string& file : files) {
    if (file.empty()) file = *next++;
  }
  return files;
}

void check_input_type(const ProgramTensor& input, const std::string& file, const NpyArray& array) {
  if (array.type != input.type) {
    fail("bad-input", "'{}' has type {}, but input '{}' takes {}; {}", file, array.type_name,
         port_name(input), name_of(input.type), way_to_type(input));
  }
}

Value read_input(const ProgramTensor& input, const std::string& file) {
  const NpyArray array = read_npy(file);
  check_input_type(input, file, array);
  Shape batched = array.shape;
  batched.insert(batched.begin(), 1);
  if (array.shape != input.shape && batched != input.shape) {
    fail("bad-input", "'{}' has shape {}, but input '{}' takes {}", file, to_string(array.shape),
         port_name(input), to_string(input.shape));
  }
  return {input.type, input.shape, array.bytes};
}

std::vector<Value> read_inputs(const std::vector<ProgramTensor>& inputs,
                               const std::vector<std::string>& arguments) {
  const std::vector<std::string> files = assign_files(inputs, arguments);
  std::vector<Value> values(inputs.size());
  std::transform(inputs.begin(), inputs.end(), files.begin(), values.begin(), read_input);
  return values;
}

std::vector<Value> random_inputs(const std::vector<ProgramTensor>& inputs, uint32_t seed) {
  std::mt19937 random(seed);
  std::vector<Value> values;
  values.reserve(inputs.size());
  for (const ProgramTensor& input : inputs) {
    values.push_back(random_value(input.type, input.shape, random));
  }
  return values;
}

}  // namespace systolix::cli
