#include "frontend/tflite/decode.h"

#include <algorithm>
#include <array>

#include "core/ir/limits.h"
#include "core/ir/quantized.h"
#include "core/ir/shapes.h"
#include "frontend/edit.h"
#include "kernels/elements.h"

namespace systolix {

const void* Decoder::empty_table() {
  // A vtable without fields, then a table that points back at it.
  alignas(4) static constexpr std::array<uint8_t, 8> kBytes{4, 0, 4, 0, 4, 0, 0, 0};
  return &kBytes[4];
}

bool Decoder::has_operand(size_t position) const {
  return position < op.inputs.size() && op.inputs[position] >= 0;
}

const Tensor& Decoder::operand(size_t position) const {
  require(has_operand(position), "lacks input {}", position);
  return graph_.input(op, position);
}

const Shape& Decoder::shape(size_t position, int rank) const {
  require(operand(position).rank() == rank, "needs {} axes in input {}, which is {}", rank,
          position, to_string(shape(position)));
  return shape(position);
}

Value Decoder::value(size_t position) const {
  if (operand(position).is_constant()) return operand(position).value();
  const auto found = known_.find(op.inputs[position]);
  if (found == known_.end())
    fail("dynamic-shape", "takes its shape from '{}', which depends on data",
         operand(position).name);
  return found->second;
}

std::vector<int32_t> Decoder::integers(size_t position) const {
  const Value parameter = value(position);
  require(parameter.type == DataType::kInt32 || parameter.type == DataType::kInt64,
          "needs integers as input {}", position);
  require(element_count(parameter.shape) <=
              std::max<int64_t>(int64_t{2} * kMaxRank, std::ssize(op.outputs)),
          "has too many numbers in input {}", position);
  return map_to<int32_t>(to_integers(parameter),
                         [](int64_t x) { return range_of(DataType::kInt32).clamp(x); });
}

std::vector<int32_t> Decoder::integers(size_t position, int64_t count) const {
  std::vector<int32_t> numbers = integers(position);
  require(std::ssize(numbers) == count, "needs {} numbers in input {}, not {}", count, position,
          numbers.size());
  return numbers;
}

void Decoder::keep_operands(std::initializer_list<size_t> positions) {
  op.inputs = map_to<TensorId>(
      positions, [&](size_t position) { return has_operand(position) ? op.inputs[position] : -1; });
}

void Decoder::set_output_shape(Shape shape, size_t position) {
  Tensor& output = graph_.tensors[op.outputs[position]];
  check_shape(shape, output.type);
  output.shape = std::move(shape);
}

void Decoder::set_activation(tflite::Activation activation) {
  switch (activation) {
    case tflite::Activation::NONE:
      return;
    case tflite::Activation::RELU:
      op.activation = Activation::kRelu;
      return;
    case tflite::Activation::RELU6:
      op.activation = Activation::kRelu6;
      return;
    case tflite::Activation::RELU_N1_TO_1:
      op.activation = Activation::kReluN1To1;
      return;
    default:
      fail("unsupported-operator", "has the fused activation '{}'",
           tflite::EnumNameActivation(activation));
  }
}

void Decoder::supply_bias(size_t position, int32_t channels) {
  if (has_operand(position)) return;
  reader_.reserve(int64_t{channels} * size_of(DataType::kInt32));
  op.inputs.resize(position + 1, -1);
  op.inputs[position] = add_zero_bias(graph_, channels);
}

int32_t resolve_axis(int32_t axis, int rank) {
  require(axis >= -rank && axis < rank, "names axis {} of {}", axis, rank);
  return axis < 0 ? axis + rank : axis;
}

std::vector<int32_t> resolve_axes(std::vector<int32_t> axes, int rank) {
  for (int32_t& axis : axes) axis = resolve_axis(axis, rank);
  std::ranges::sort(axes);
  axes.erase(std::unique(axes.begin(), axes.end()), axes.end());
  return axes;
}

}  // namespace systolix
