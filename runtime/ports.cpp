#include "runtime/ports.h"

#include <fmt/format.h>

#include "core/ir/pixel_range.h"
#include "core/ir/quantized.h"
#include "core/support/error.h"
#include "core/support/text.h"

namespace systolix {
namespace {

// The advice below is Python, on an array x.

bool is_quantized(const ProgramTensor& input) {
  return input.quantization.scales.size() == 1 && size_of(input.type) <= 2;
}

// Real values, as the input's type.
std::string converted(const ProgramTensor& input, const std::string& real) {
  const std::string_view type = name_of(input.type);
  if (!is_quantized(input)) return fmt::format("{}.astype(numpy.{})", real, type);
  const Range range = range_of(input.type);
  return fmt::format("numpy.round({} / {} {:+}).clip({}, {}).astype(numpy.{})", real,
                     input.quantization.scales[0], input.quantization.zero_points[0], range.min,
                     range.max, type);
}

std::string way_from_reals(const ProgramTensor& input) {
  if (!is_quantized(input)) return "convert it with " + converted(input, "x");
  const auto [low, high] = whole_range_of(input.type, input.quantization);
  return fmt::format("quantize real values, from {:.4g} to {:.4g}, with {}", low, high,
                     converted(input, "x"));
}

std::string way_from_pixels(const ProgramTensor& input) {
  if (const auto& [mean, deviation] = input.normalization; is_valid(input.normalization)) {
    return "use " +
           converted(input, fmt::format("((x - numpy.array([{}])) / [{}])", fmt::join(mean, ", "),
                                        fmt::join(deviation, ", ")));
  }
  if (input.normalization.empty() && guess_pixel_range(input.type, input.quantization)) {
    return input.type == DataType::kInt8 ? "use (x.astype(numpy.int16) - 128).astype(numpy.int8)"
                                         : "use x.astype(numpy.uint8)";
  }
  return "first scale them as in the model's training, and then " + way_from_reals(input);
}

// Whole numbers are seldom the real values, and the formula for those would saturate pixels.
std::string way_to_type(const ProgramTensor& input, std::string_view given) {
  const bool is_whole = given.starts_with("int") || given.starts_with("uint");
  const bool takes_reals =
      is_quantized(input) || is_8bit(input.type) || input.type == DataType::kFloat32;
  if (!is_whole || !takes_reals) return way_from_reals(input);
  if (given == "int8") {
    return input.type == DataType::kUint8 ? "if it was quantized for int8, use "
                                            "(x.astype(numpy.int16) + 128).astype(numpy.uint8)"
                                          : way_from_reals(input);
  }
  std::string pixels = "if it holds pixels from 0 to 255, " + way_from_pixels(input);
  if (given == "uint8") return pixels;
  return fmt::format("if it holds the input's own values, use x.astype(numpy.{}); {}",
                     name_of(input.type), pixels);
}

}  // namespace

std::vector<ProgramTensor> tensors_at(const Graph& graph, const std::vector<Port>& ports) {
  std::vector<ProgramTensor> tensors;
  for (const Port& port : ports) {
    const Tensor& tensor = graph.tensors[port.tensor];
    tensors.push_back({tensor.name, port.signature_name, port.tensor, tensor.type, tensor.shape,
                       tensor.quantization});
    tensors.back().normalization = port.normalization;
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

std::string describe_ports(const std::vector<ProgramTensor>& tensors) {
  std::vector<std::string> items;
  items.reserve(tensors.size());
  for (const ProgramTensor& tensor : tensors) {
    items.push_back(
        fmt::format("'{}' {}{}", port_name(tensor), name_of(tensor.type), to_string(tensor.shape)));
  }
  return fmt::to_string(fmt::join(items, ", "));
}

void check_input_count(const std::vector<ProgramTensor>& inputs, size_t given) {
  if (given != inputs.size()) {
    fail("bad-input", "the model takes {}, not {}: {}", counted(std::ssize(inputs), "input"), given,
         describe_ports(inputs));
  }
}

void check_type(const ProgramTensor& input, const std::string& origin, std::string_view type) {
  if (type != name_of(input.type)) {
    fail("bad-input", "{} has type {}, but input '{}' takes {}; {}", origin, type, port_name(input),
         name_of(input.type), way_to_type(input, type));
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
