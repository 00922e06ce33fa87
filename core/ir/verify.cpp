#include "core/ir/verify.h"

#include <algorithm>
#include <cmath>

#include "core/ir/limits.h"
#include "core/ir/quantized.h"
#include "core/ir/shapes.h"

namespace systolix {
namespace {

bool is_index(DataType type) { return type == DataType::kInt32 || type == DataType::kInt64; }

bool has_several_outputs(OpKind kind) {
  return kind == OpKind::kSplit || kind == OpKind::kSplitV || kind == OpKind::kUnpack ||
         kind == OpKind::kCopy;
}

bool input_type_fits(const Graph& graph, const Operator& op, size_t position) {
  const DataType type = graph.input(op, position).type;
  if (position == 0) return signature_of(op.kind).accepts(type);
  if (op.kind == OpKind::kGather || op.kind == OpKind::kGatherNd) return is_index(type);
  if (family_of(op.kind) == OpFamily::kProduct && position == 2) return type == DataType::kInt32;
  return type == graph.input(op, family_of(op.kind) == OpFamily::kSelect ? 1 : 0).type;
}

bool output_type_fits(const Graph& graph, const Operator& op, DataType type) {
  switch (op.kind) {
    case OpKind::kCast:
      return true;
    case OpKind::kQuantize:
    case OpKind::kLookup:
      return is_8bit(type);
    case OpKind::kDequantize:
      return type == DataType::kFloat32;
    case OpKind::kArgMax:
    case OpKind::kArgMin:
    case OpKind::kShape:
    case OpKind::kRank:
      return is_index(type);
    case OpKind::kSelect:
    case OpKind::kSelectV2:
      return type == graph.input(op, 1).type;
    default:
      if (family_of(op.kind) == OpFamily::kComparison) return type == DataType::kBool;
      return type == graph.input(op).type;
  }
}

void check_types(const Graph& graph, const Operator& op) {
  if (family_of(op.kind) == OpFamily::kProduct && graph.input(op).type == DataType::kFloat32) {
    if (is_8bit(graph.input(op, 1).type)) {
      fail("hybrid-model", "has 8-bit weights but float32 activations");
    }
    fail("float-model", "computes in float32");
  }
  for (size_t i = 0; i < op.inputs.size(); ++i) {
    if (!input_type_fits(graph, op, i)) {
      fail("unsupported-type", "cannot take {} as input {}", name_of(graph.input(op, i).type), i);
    }
  }
  for (const TensorId id : op.outputs) {
    if (!output_type_fits(graph, op, graph.tensors[id].type)) {
      fail("unsupported-type", "cannot make {} from {}", name_of(graph.tensors[id].type),
           name_of(graph.input(op).type));
    }
  }
}

// Whether the result depends on the operands' scales, rather than on their stored values alone.
bool uses_scales(OpKind kind) {
  switch (kind) {
    case OpKind::kCast:
    case OpKind::kLookup:
    case OpKind::kMaximum:
    case OpKind::kMinimum:
    case OpKind::kFloorDiv:
    case OpKind::kFloorMod:
      return false;
    case OpKind::kMean:
    case OpKind::kSum:
    case OpKind::kReduceProd:
      return true;
    default:
      const OpFamily family = family_of(kind);
      return family == OpFamily::kProduct || family == OpFamily::kUnary ||
             family == OpFamily::kBinary || family == OpFamily::kAddN ||
             family == OpFamily::kNormalization;
  }
}

void require_quantization(bool condition, std::string_view complaint) {
  if (!condition) fail("unsupported-quantization", "{}", complaint);
}

void check_weight_quantization(const Operator& op, const Tensor& weights) {
  const Quantization& quantization = weights.quantization;
  const int channel_axis = op.kind == OpKind::kDepthwiseConv2d ? 3 : 0;
  require_quantization(
      !quantization.per_channel() ||
          (weights.type == DataType::kInt8 && quantization.axis == channel_axis),
      "has several weight scales, which need int8 and one for each output channel");
  require_quantization(op.kind != OpKind::kConv2d || weights.type != DataType::kInt8 ||
                           std::ranges::all_of(quantization.zero_points,
                                               [](int32_t zero_point) { return zero_point == 0; }),
                       "has int8 weights whose zero point is not 0");
}

// These kernels write in one fixed format, whatever the output tensor says.
void check_fixed_output(OpKind kind, const Tensor& output) {
  const auto expect = [&](float scale, int32_t zero_point) {
    if (std::abs(output.scale() - scale) > scale / 1000 || output.zero_point() != zero_point) {
      fail("unsupported-quantization", "needs an output of scale {} and zero point {}", scale,
           zero_point);
    }
  };
  const Range range = range_of(output.type);
  if (kind == OpKind::kSoftmax && output.type == DataType::kInt8) expect(1.0F / 256, range.min);
  if (kind == OpKind::kLogSoftmax) expect(16.0F / 256, range.max);
  if (kind == OpKind::kL2Normalization) expect(1.0F / 128, range.min + 128);
}

void check_quantization(const Graph& graph, const Operator& op) {
  const bool needs_equal_inputs =
      op.kind == OpKind::kAddN ||
      (op.kind == OpKind::kConcatenation && graph.input(op).type == DataType::kInt8);
  for (const TensorId id : op.inputs) {
    require_quantization(
        !needs_equal_inputs || graph.tensors[id].quantization == graph.input(op).quantization,
        "has inputs whose scales or zero points differ");
  }
  for (size_t i = 0; i < op.inputs.size(); ++i) {
    const Tensor& input = graph.input(op, i);
    const bool is_factor = family_of(op.kind) == OpFamily::kProduct && i == 1;
    require_quantization(is_factor || input.quantization.per_channel() || input.scale() != 0,
                         "has an operand of scale 0, which only weights may have");
  }
  if (!uses_scales(op.kind)) return;

  const auto check = [&](const Tensor& tensor, bool is_weights) {
    if (!is_8bit(tensor.type)) return;
    require_quantization(!tensor.quantization.empty(), "has an 8-bit operand without a scale");
    if (is_weights) return check_weight_quantization(op, tensor);
    require_quantization(!tensor.quantization.per_channel(), "has an operand with several scales");
  };
  const bool has_weights = family_of(op.kind) == OpFamily::kProduct && op.inputs.size() == 3;
  for (size_t i = 0; i < op.inputs.size(); ++i) check(graph.input(op, i), has_weights && i == 1);
  check(graph.output(op), false);
  if (is_8bit(graph.output(op).type)) check_fixed_output(op.kind, graph.output(op));
}

void check_options(const Operator& op) {
  require(op.options.index() == signature_of(op.kind).options_index, "has the wrong options");
  if (const auto* window = std::get_if<Window>(&op.options)) {
    for (const WindowAxis& axis : {window->height, window->width}) {
      check_window(axis);
      require(axis.dilation == 1 || family_of(op.kind) != OpFamily::kPool, "cannot be dilated");
    }
  }
  if (const auto* softmax = std::get_if<SoftmaxOptions>(&op.options)) {
    require(std::isfinite(softmax->beta) && softmax->beta >= 0, "has beta {}", softmax->beta);
  }
  if (const auto* leaky = std::get_if<LeakyReluOptions>(&op.options)) {
    require(std::isfinite(leaky->alpha), "has alpha {}", leaky->alpha);
  }
  if (const auto* norm = std::get_if<ResponseNormOptions>(&op.options)) {
    require(norm->radius >= 0, "has radius {}", norm->radius);
  }
}

// Follows which tensors hold a value as the operators run.
class Definitions {
 public:
  explicit Definitions(const Graph& graph) : graph_(graph), defined_(graph.tensors.size()) {}

  void read(TensorId id) const {
    const Tensor& tensor = checked(id);
    require(defined_[id] || tensor.is_constant(), "reads '{}' before it is written", tensor.name);
  }

  void write(TensorId id) {
    const Tensor& tensor = checked(id);
    require(!defined_[id] && !tensor.is_constant(), "overwrites '{}'", tensor.name);
    defined_[id] = true;
  }

 private:
  const Tensor& checked(TensorId id) const {
    require(id >= 0 && id < std::ssize(defined_), "names tensor {} of {}", id, defined_.size());
    check_tensor(graph_.tensors[id]);
    return graph_.tensors[id];
  }

  const Graph& graph_;
  std::vector<bool> defined_;
};

}  // namespace

void check_tensor(const Tensor& tensor) {
  check_shape(tensor.shape, tensor.type);
  require(!tensor.constant || std::ssize(*tensor.constant) == tensor.byte_size(),
          "has a constant '{}' of the wrong length", tensor.name);

  const auto& [scales, zero_points, axis] = tensor.quantization;
  if (scales.empty()) return;
  const bool per_channel = tensor.quantization.per_channel();
  require(is_8bit(tensor.type) && zero_points.size() == scales.size() &&
              (!per_channel ||
               (axis >= 0 && axis < tensor.rank() && tensor.shape[axis] == std::ssize(scales))),
          "has a tensor '{}' whose scales do not fit its shape", tensor.name);
  const Range range = range_of(tensor.type);
  for (size_t i = 0; i < scales.size(); ++i) {
    // Converters give a scale of 0 to weights that are all 0: to one channel, or to the tensor.
    const bool may_be_zero = per_channel || tensor.is_constant();
    require(std::isfinite(scales[i]) && (scales[i] > 0 || (may_be_zero && scales[i] == 0)) &&
                range.clamp(zero_points[i]) == zero_points[i],
            "has a tensor '{}' of scale {} and zero point {}", tensor.name, scales[i],
            zero_points[i]);
  }
}

void check_operands(const Graph& graph, const Operator& op) {
  const int expected = signature_of(op.kind).input_count;
  require(
      expected == OpSignature::kVariadic ? !op.inputs.empty() : std::ssize(op.inputs) == expected,
      "has {} inputs", op.inputs.size());
  require(has_several_outputs(op.kind) ? !op.outputs.empty() : op.outputs.size() == 1,
          "has {} outputs", op.outputs.size());
  check_options(op);
  check_types(graph, op);
  check_quantization(graph, op);
}

void check_window(const WindowAxis& axis) {
  const auto [least, most] = std::minmax({axis.size, axis.stride, axis.dilation});
  require(least >= 1 && axis.padding >= 0, "has size {}, stride {}, dilation {} and padding {}",
          axis.size, axis.stride, axis.dilation, axis.padding);
  if (most > kMaxWindow) {
    fail("limit-exceeded", "has a size, stride or dilation of {}; the limit is {}", most,
         kMaxWindow);
  }
}

void verify(const Graph& graph) {
  const Operator* current = nullptr;
  try {
    Definitions definitions(graph);
    for (const Port& port : graph.inputs) definitions.write(port.tensor);
    for (const Operator& op : graph.operators) {
      current = &op;
      for (const TensorId id : op.inputs) definitions.read(id);
      for (const TensorId id : op.outputs) definitions.write(id);
      check_operands(graph, op);
      const std::vector<Shape> shapes = infer_shapes(graph, op);
      for (size_t i = 0; i < shapes.size(); ++i) {
        if (graph.output(op, i).shape == shapes[i]) continue;
        fail("invalid-model", "gives {}, not {}", to_string(shapes[i]),
             to_string(graph.output(op, i).shape));
      }
    }
    current = nullptr;
    for (const Port& port : graph.outputs) definitions.read(port.tensor);
  } catch (const UserError& error) {
    if (current == nullptr) fail(error.code(), "the graph {}", error.what());
    fail(error.code(), "{} (operator {}) {}", name_of(current->kind), current->origin,
         error.what());
  }
}

}  // namespace systolix
