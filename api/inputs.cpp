#include "api/inputs.h"

#include <fmt/format.h>

#include <random>

#include "api/npy.h"
#include "core/error.h"
#include "core/quantized.h"
#include "core/text.h"
#include "sim/random/graph.h"

namespace systolix {
namespace {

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

bool is_sample(Shape shape, const Shape& input) {
  if (shape == input) return true;
  shape.insert(shape.begin(), 1);
  return shape == input;
}

bool is_stack(const Shape& shape, const Shape& input) {
  return !shape.empty() && shape[0] > 0 && shape != input &&
         is_sample({shape.begin() + 1, shape.end()}, input);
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

std::string describe_ports(const std::vector<ProgramTensor>& tensors) {
  std::vector<std::string> items;
  items.reserve(tensors.size());
  for (const ProgramTensor& tensor : tensors) {
    items.push_back(
        fmt::format("'{}' {}{}", port_name(tensor), name_of(tensor.type), to_string(tensor.shape)));
  }
  return fmt::to_string(fmt::join(items, ", "));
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

void check_type(const ProgramTensor& input, const std::string& origin, std::string_view type) {
  if (type != name_of(input.type)) {
    fail("bad-input", "{} has type {}, but input '{}' takes {}; {}", origin, type, port_name(input),
         name_of(input.type), way_to_type(input));
  }
}

std::string origin_of(const std::string& file) { return fmt::format("'{}'", file); }

Value read_array(const ProgramTensor& input, const std::string& file) {
  const NpyArray array = read_npy(file);
  check_type(input, origin_of(file), array.type_name);
  return {input.type, array.shape, array.bytes};
}

Value as_sample(const ProgramTensor& input, const std::string& origin, Value array) {
  check_type(input, origin, name_of(array.type));
  if (!is_sample(array.shape, input.shape)) {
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

Feed feed_of(const ProgramTensor& input, const std::string& origin, const Value& array) {
  if (!is_stack(array.shape, input.shape)) {
    return {origin, std::nullopt, [one = as_sample(input, origin, array)](size_t) { return one; }};
  }
  const size_t samples = array.shape[0];
  const auto at = [=, bytes = array.bytes.size() / samples](size_t i) {
    return as_sample(input, origin, {array.type, input.shape, array.bytes.slice(i * bytes, bytes)});
  };
  return {origin, samples, at};
}

std::optional<size_t> count_samples(std::span<const Feed> feeds) {
  const Feed* first = nullptr;
  for (const Feed& feed : feeds) {
    if (!feed.samples) continue;
    if (first == nullptr) first = &feed;
    if (feed.samples != first->samples) {
      fail("bad-input", "{} has {} samples, but {} has {}", feed.origin, *feed.samples,
           first->origin, *first->samples);
    }
  }
  return first == nullptr ? std::nullopt : first->samples;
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

}  // namespace systolix
