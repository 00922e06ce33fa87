#include "verify/rows.h"

#include <algorithm>
#include <bit>
#include <optional>

#include "core/ir/shapes.h"
#include "kernels/evaluate.h"
#include "kernels/resize.h"

namespace systolix {
namespace {

constexpr int kBatch = 0;
constexpr int kHeight = 1;

// A smaller operator of the same kind, by the rows of one image that it reads and writes. It may
// write more rows than were wanted.
struct Cut {
  Interval input;
  Interval output;
  int64_t padding = 0;  // above its input
};

// Rows that see only padding are computed with one that sees the input, since no kernel takes none.
Cut cut_window(const WindowAxis& axis, int64_t input_height, Interval rows) {
  rows.begin = std::min(rows.begin, (input_height - 1 + axis.padding) / axis.stride);
  const int64_t top = rows.begin * axis.stride - axis.padding;
  const int64_t bottom = (rows.end - 1) * axis.stride - axis.padding + axis.span();
  const int64_t begin = std::max<int64_t>(top, 0);
  return {{begin, std::clamp(bottom, begin + 1, input_height)}, rows, begin - top};
}

// Input row i reaches the output rows from i * stride - padding on, for the span of the window.
Cut cut_transposed_window(const WindowAxis& axis, int64_t input_height, Interval rows) {
  const int64_t first = (rows.begin + axis.padding - axis.span() + 1) / axis.stride;
  const int64_t last = (rows.end - 1 + axis.padding) / axis.stride;
  const int64_t begin = std::clamp<int64_t>(first, 0, input_height - 1);
  return {{begin, std::min(last + 1, input_height)},
          rows,
          axis.padding + rows.begin - begin * axis.stride};
}

// Each input row becomes `factor` rows, which also depend on `margin` rows on either side of it.
Cut cut_enlargement(int64_t factor, int64_t margin, int64_t input_height, Interval rows) {
  const Interval input{std::max<int64_t>(rows.begin / factor - margin, 0),
                       std::min((rows.end - 1) / factor + 1 + margin, input_height)};
  return {input, {input.begin * factor, input.end * factor}};
}

// Whether a part of the image is resized as the whole is. That needs positions without rounding.
bool resizes_evenly(int32_t input_height, int32_t output_height, ResizeOptions options) {
  constexpr int32_t kMostRowsExactInFloat = 1 << 22;
  const int32_t factor = output_height / input_height;
  return !options.align_corners && output_height % input_height == 0 &&
         std::has_single_bit(static_cast<uint32_t>(factor)) && factor < BilinearTap::kOne &&
         output_height <= kMostRowsExactInFloat;
}

// Whether row y of the result comes from row y of each operand that has as many rows.
bool keeps_rows(const Operator& op) {
  if (op.kind == OpKind::kConcatenation) return op.get<Axis>().axis > kHeight;
  return is_elementwise(op.kind) || family_of(op.kind) == OpFamily::kNormalization;
}

// None if the operator cannot be cut, whatever the rows. They are counted within one image.
std::optional<Cut> cut_of(const Graph& graph, const Operator& op, Interval rows) {
  if (keeps_rows(op)) return Cut{rows, rows};
  if (graph.input(op).rank() != 4) return std::nullopt;
  const int32_t from = graph.input(op).shape[kHeight];
  const int32_t to = graph.output(op).shape[kHeight];
  switch (op.kind) {
    case OpKind::kConv2d:
    case OpKind::kDepthwiseConv2d:
    case OpKind::kAveragePool2d:
    case OpKind::kMaxPool2d:
    case OpKind::kL2Pool2d:
      return cut_window(op.get<Window>().height, from, rows);
    case OpKind::kTransposeConv:
      return cut_transposed_window(op.get<Window>().height, from, rows);
    case OpKind::kPad:
    case OpKind::kPadV2: {
      const int32_t above = op.get<PadOptions>().before[kHeight];
      rows.end = std::max<int64_t>(rows.end, above + 1);  // the input must fit into the result
      return cut_window({.padding = above}, from, rows);
    }
    case OpKind::kSpaceToDepth:
      return cut_window({.size = from / to, .stride = from / to}, from, rows);
    case OpKind::kDepthToSpace:
      return cut_enlargement(to / from, 0, from, rows);
    case OpKind::kResizeNearestNeighbor:
    case OpKind::kResizeBilinear:
      if (!resizes_evenly(from, to, op.get<ResizeOptions>())) return std::nullopt;
      return cut_enlargement(to / from, op.kind == OpKind::kResizeBilinear ? 1 : 0, from, rows);
    default:
      return std::nullopt;
  }
}

// Whether an operand has an image for each one of the result. Weights and the like have not.
bool has_images(const Graph& graph, const Operator& op, size_t position) {
  const Tensor& operand = graph.input(op, position);
  return (position == 0 || keeps_rows(op)) && operand.rank() == 4 &&
         operand.shape[kBatch] == graph.output(op).shape[kBatch];
}

// Whether all rows of the result read the whole of an operand.
bool is_shared_by_rows(const Graph& graph, const Operator& op, size_t position) {
  if (!keeps_rows(op)) return position > 0;
  const Shape shape = aligned_shape(graph, op, position);
  return shape.size() <= 2 || element_count(std::span(shape).first(shape.size() - 2)) == 1;
}

// The cut for rows that are counted through all images, and the image that they are in.
std::pair<Cut, int64_t> locate(const Graph& graph, const Operator& op, Interval rows) {
  const int64_t height = graph.output(op).shape[kHeight];
  const int64_t first = rows.begin % height;
  return {cut_of(graph, op, {first, first + rows.size()}).value(), rows.begin / height};
}

int64_t bytes_per_row(const Tensor& images) {
  return images.byte_size() / images.shape[kBatch] / images.shape[kHeight];
}

void cut_to_rows(Tensor& images, int64_t rows) {
  images.shape[kBatch] = 1;
  images.shape[kHeight] = static_cast<int32_t>(rows);
}

}  // namespace

bool works_by_rows(const Graph& graph, const Operator& op) {
  if (op.outputs.size() != 1 || graph.output(op).rank() != 4) return false;
  // Parameters for each channel may lie along any axis, and would have to be cut too.
  const auto can_be_cut = [](const Tensor& tensor) {
    return tensor.elements() > 0 && !tensor.quantization.per_channel();
  };
  for (size_t i = 0; i < op.inputs.size(); ++i) {
    const bool suits =
        has_images(graph, op, i) ? can_be_cut(graph.input(op, i)) : is_shared_by_rows(graph, op, i);
    if (!suits) return false;
  }
  return can_be_cut(graph.output(op)) && cut_of(graph, op, {0, 1}).has_value();
}

Interval bytes_read(const Graph& graph, const Operator& op, size_t position, Interval rows) {
  const Tensor& operand = graph.input(op, position);
  if (!has_images(graph, op, position)) return {0, operand.byte_size()};
  const auto [cut, image] = locate(graph, op, rows);
  const int64_t height = operand.shape[kHeight];
  const Interval read = height == 1 ? Interval{0, 1} : cut.input;  // one row may be broadcast
  return {(image * height + read.begin) * bytes_per_row(operand),
          (image * height + read.end) * bytes_per_row(operand)};
}

Bytes evaluate_rows(const Graph& graph, const Operator& op, Interval rows,
                    std::span<const Bytes> operands) {
  const Cut cut = locate(graph, op, rows).first;
  Graph small_graph;
  Operator small = op;
  std::vector<Value> values;
  for (size_t i = 0; i < operands.size(); ++i) {
    Tensor operand = graph.input(op, i);
    if (has_images(graph, op, i)) {
      cut_to_rows(operand, std::ssize(operands[i]) / bytes_per_row(operand));
      operand.constant.reset();
    }
    values.push_back({operand.type, operand.shape, operands[i]});
    small.inputs[i] = small_graph.add_tensor(std::move(operand));
  }
  small.outputs[0] = small_graph.add_tensor(graph.output(op));
  cut_to_rows(small_graph.tensors.back(), cut.output.size());
  const auto padding = static_cast<int32_t>(cut.padding);
  if (auto* window = std::get_if<Window>(&small.options)) window->height.padding = padding;
  if (auto* pad = std::get_if<PadOptions>(&small.options)) pad->before[kHeight] = padding;

  const Tensor& result = graph.output(op);
  const int64_t unwanted_above = rows.begin % result.shape[kHeight] - cut.output.begin;
  return evaluate(small_graph, small, values)[0].bytes.slice(unwanted_above * bytes_per_row(result),
                                                             rows.size() * bytes_per_row(result));
}

}  // namespace systolix
