#include "runtime/ports.h"

#include <fmt/format.h>

#include "core/ir/quantized.h"
#include "core/support/error.h"
#include "core/support/text.h"

namespace systolix {
namespace {

std::string describe_ports(const std::vector<ProgramTensor>& tensors) {
  std::vector<std::string> items;
  items.reserve(tensors.size());
  for (const ProgramTensor& tensor : tensors) {
    items.push_back(
        fmt::format("'{}' {}{}", port_name(tensor), name_of(tensor.type), to_string(tensor.shape)));
  }
  return fmt::to_string(fmt::join(items, ", "));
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

std::optional<size_t> find_port(const std::vector<ProgramTensor>& tensors,
                                const std::string& name) {
  for (const auto member : {&ProgramTensor::signature_name, &ProgramTensor::name}) {
    for (size_t i = 0; i < tensors.size(); ++i) {
      if (!name.empty() && tensors[i].*member == name) return i;
    }
  }
  return std::nullopt;
}

void check_input_count(const std::vector<ProgramTensor>& inputs, size_t given) {
  if (given != inputs.size()) {
    fail("bad-input", "the model takes {}, not {}: {}", counted(std::ssize(inputs), "input"), given,
         describe_ports(inputs));
  }
}

std::vector<size_t> assign_arguments(const std::vector<ProgramTensor>& inputs,
                                     const std::vector<std::string>& names) {
  check_input_count(inputs, names.size());
  const size_t none = names.size();
  std::vector<size_t> arguments(inputs.size(), none);
  for (size_t i = 0; i < names.size(); ++i) {
    if (names[i].empty()) continue;
    const std::optional<size_t> input = find_port(inputs, names[i]);
    if (!input) {
      fail("bad-input", "there is no input '{}'; the model has {}", names[i],
           describe_ports(inputs));
    }
    if (arguments[*input] != none) fail("bad-input", "input '{}' is given twice", names[i]);
    arguments[*input] = i;
  }
  auto free = arguments.begin();
  for (size_t i = 0; i < names.size(); ++i) {
    if (names[i].empty()) *(free = std::find(free, arguments.end(), none)) = i;
  }
  return arguments;
}

void check_type(const ProgramTensor& input, const std::string& origin, std::string_view type) {
  if (type != name_of(input.type)) {
    fail("bad-input", "{} has type {}, but input '{}' takes {}; {}", origin, type, port_name(input),
         name_of(input.type), way_to_type(input));
  }
}

bool is_sample(Shape shape, const ProgramTensor& input) {
  if (shape == input.shape) return true;
  shape.insert(shape.begin(), 1);
  return shape == input.shape;
}

Value as_sample(const ProgramTensor& input, const std::string& origin, Value array) {
  check_type(input, origin, name_of(array.type));
  if (!is_sample(array.shape, input)) {
    fail("bad-input", "{} has shape {}, but input '{}' takes {}", origin, to_string(array.shape),
         port_name(input), to_string(input.shape));
  }
  if (std::ssize(array.bytes) != input.byte_size()) {
    fail("bad-input", "{} has {} bytes, but input '{}' takes {}, as {}{}", origin,
         array.bytes.size(), port_name(input), input.byte_size(), name_of(input.type),
         to_string(input.shape));
  }
  array.shape = input.shape;
  return array;
}

std::vector<Value> as_sample(const std::vector<ProgramTensor>& inputs,
                             std::span<const Value> values) {
  check_input_count(inputs, values.size());
  std::vector<Value> sample;
  sample.reserve(values.size());
  for (size_t i = 0; i < values.size(); ++i) {
    sample.push_back(as_sample(inputs[i], fmt::format("value {}", i), values[i]));
  }
  return sample;
}

}  // namespace systolix
