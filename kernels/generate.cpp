#include "kernels/generate.h"

#include "core/support/error.h"
#include "kernels/block_copy.h"
#include "kernels/elements.h"

namespace systolix {
namespace {

// Adds the step again and again, as TFLite does; for floats that differs from multiplying it.
template <typename T, typename Total = T>
std::vector<T> count_from(T start, T step, int64_t count) {
  std::vector<T> elements(count);
  auto next = static_cast<Total>(start);
  for (T& element : elements) {
    element = static_cast<T>(next);
    next += step;
  }
  return elements;
}

Value range(const Value& start, const Value& step, const Tensor& output) {
  if (output.type == DataType::kFloat32) {
    return make_value(output, count_from(start.bytes.as<float>()[0], step.bytes.as<float>()[0],
                                         output.elements()));
  }
  return from_integers(output, count_from<int64_t, uint64_t>(
                                   to_integers(start)[0], to_integers(step)[0], output.elements()));
}

}  // namespace

Value evaluate_generator(const Graph& graph, const Operator& op, std::span<const Value> inputs) {
  const Shape& shape = graph.input(op).shape;
  const Tensor& output = graph.output(op);
  switch (op.kind) {
    case OpKind::kShape:
      return from_integers(output, std::vector<int64_t>(shape.begin(), shape.end()));
    case OpKind::kRank:
      return from_integers(output, std::vector<int64_t>{std::ssize(shape)});
    case OpKind::kFill:
      return broadcast({output.type, {}, inputs[0].bytes}, output.shape);
    case OpKind::kRange:
      return range(inputs[0], inputs[2], output);
    case OpKind::kZerosLike:
      return make_value(output, std::vector<uint8_t>(output.byte_size(), output.zero_point()));
    default:
      fail_internal("{} is no generator", name_of(op.kind));
  }
}

}  // namespace systolix
