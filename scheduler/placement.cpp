#include "scheduler/placement.h"

#include <algorithm>
#include <array>

#include "kernels/move.h"
#include "scheduler/layers/arg_extreme.h"
#include "scheduler/lowering/scaling.h"

namespace systolix {
namespace {

using Site = Placement::Site;

struct Limit {
  std::vector<OpKind> kinds;
  bool (*is_exceeded)(const Graph&, const Operator&);
  std::string_view reason;
  bool spares_wide_lanes = false;  // it holds only for a target without them
};

bool always(const Graph& /*graph*/, const Operator& /*op*/) { return true; }

// A convolution with computed weights copies its input with the padding, and then every window.
bool has_huge_windows(const Graph& graph, const Operator& op) {
  if (!multiplies_two_tensors(graph, op)) return false;
  const Shape& input = graph.input(op).shape;
  const auto& [height, width] = op.get<Window>();
  double padded = static_cast<double>(input[0]) * input[3], windows = padded;
  for (const auto& [axis, window] : {std::pair{1, height}, {2, width}}) {
    padded *= input[axis] + (window.size - 1.0) * window.dilation;
    windows *= static_cast<double>(graph.output(op).shape[axis]) * window.size;
  }
  return std::max(padded, windows) > 0x1p28;
}

// Each product is a layer. Only the innermost batch axes that share a right matrix make one.
bool has_too_many_products(const Graph& graph, const Operator& op) {
  Shape right = graph.input(op, 1).shape, batch = graph.output(op).shape;
  right.insert(right.begin(), batch.size() - right.size(), 1);
  batch.resize(batch.size() - 2);
  while (!batch.empty() && right[batch.size() - 1] == 1) batch.pop_back();
  return element_count(batch) > 1 << 14;
}

const std::vector<Limit>& limits() {
  static const std::vector<Limit> kLimits{
      {{OpKind::kConv2d, OpKind::kDepthwiseConv2d, OpKind::kTransposeConv, OpKind::kFullyConnected},
       [](const Graph& graph, const Operator& op) { return !graph.input(op, 2).is_constant(); },
       "its biases are not constant"},
      {{OpKind::kDepthwiseConv2d, OpKind::kTransposeConv},
       multiplies_two_tensors,
       "its weights are not constant"},
      {{OpKind::kConv2d, OpKind::kFullyConnected},
       multiplies_two_tensors,
       "its weights are computed and the target has no wide_lanes",
       true},
      {{OpKind::kBatchMatMul},
       always,
       "neither operand is a few constant matrices, and the target has no wide_lanes",
       true},
      {{OpKind::kConv2d},
       has_huge_windows,
       "its weights are computed, and its windows or its padded input exceed 256 MiB"},
      {{OpKind::kBatchMatMul}, has_too_many_products, "it has more than 2^14 separate products"},
      {{OpKind::kSoftmax, OpKind::kLogSoftmax, OpKind::kL2Normalization, OpKind::kArgMax,
        OpKind::kArgMin},
       always,
       "the target has no wide_lanes",
       true},
      {{OpKind::kArgMax, OpKind::kArgMin},
       [](const Graph& graph, const Operator& op) {
         return graph.input(op).shape[op.get<Axis>().axis] > 1 << ArgExtreme::kIndexBits;
       },
       "its axis has more than 2^20 elements"},
      {{OpKind::kFullyConnected},
       [](const Graph& graph, const Operator& op) {
         return op.get<FullyConnectedOptions>().rounding == Rounding::kLitert &&
                !product_scalings(product_params(graph, op));
       },
       "no 31-bit multiplier rounds as LiteRT's 53-bit one does"},
      {{OpKind::kConv2d, OpKind::kDepthwiseConv2d, OpKind::kTransposeConv, OpKind::kFullyConnected,
        OpKind::kBatchMatMul, OpKind::kAdd, OpKind::kSub, OpKind::kMul, OpKind::kSquaredDifference,
        OpKind::kPrelu, OpKind::kMean, OpKind::kSum},
       can_wrap_in_tflite,
       "its multiplier is so large that TFLite's result can wrap"},
      {{OpKind::kAveragePool2d},
       [](const Graph&, const Operator& op) {
         const auto& window = op.get<Window>();
         return int64_t{window.height.size} * window.width.size > int64_t{1} << 21;
       },
       "its window has more than 2^21 taps"},
      {{OpKind::kResizeBilinear},
       [](const Graph& graph, const Operator& op) {
         return graph.input(op).type == DataType::kUint8 && !is_move(graph, op);
       },
       "TFLite resizes uint8 in floating point"},
      {{OpKind::kGather, OpKind::kGatherNd},
       [](const Graph& graph, const Operator& op) { return !is_move(graph, op); },
       "its indices are not constant"},
  };
  return kLimits;
}

bool applies(const Limit& limit, OpKind kind) {
  return std::ranges::find(limit.kinds, kind) != limit.kinds.end();
}

}  // namespace

std::string_view name_of(Site site) {
  constexpr std::array<std::string_view, 7> kNames{"array", "vector", "table", "move",
                                                   "free",  "folded", "host"};
  return kNames.at(static_cast<size_t>(site));
}

Site usual_site(OpKind kind) {
  switch (kind) {
    case OpKind::kAveragePool2d:
    case OpKind::kMaxPool2d:
    case OpKind::kAdd:
    case OpKind::kAddN:
    case OpKind::kSub:
    case OpKind::kMul:
    case OpKind::kMaximum:
    case OpKind::kMinimum:
    case OpKind::kSquaredDifference:
    case OpKind::kPrelu:
    case OpKind::kMean:
    case OpKind::kSum:
    case OpKind::kReduceMax:
    case OpKind::kReduceMin:
    case OpKind::kResizeBilinear:
    case OpKind::kSoftmax:
    case OpKind::kLogSoftmax:
    case OpKind::kL2Normalization:
    case OpKind::kArgMax:
    case OpKind::kArgMin:
      return Site::kVector;
    case OpKind::kResizeNearestNeighbor:
      return Site::kMove;
    case OpKind::kDequantize:
    case OpKind::kCast:
    case OpKind::kLogicalNot:
      return Site::kHost;
    default:
      break;
  }
  switch (family_of(kind)) {
    case OpFamily::kProduct:
      return Site::kArray;
    case OpFamily::kUnary:
      return Site::kTable;
    case OpFamily::kReshape:
      return Site::kFree;
    case OpFamily::kMove:
      return Site::kMove;
    case OpFamily::kGenerator:
      return Site::kFolded;
    default:
      return Site::kHost;
  }
}

std::vector<std::string_view> limits_of(OpKind kind) {
  std::vector<std::string_view> reasons;
  for (const Limit& limit : limits()) {
    if (applies(limit, kind)) reasons.push_back(limit.reason);
  }
  return reasons;
}

Placement place(const Graph& graph, const Operator& op, const Hardware& hardware) {
  const Site site = usual_site(op.kind);
  if (site == Site::kFree) return {site, {}};
  for (const Tensor* tensor : {&graph.input(op), &graph.output(op)}) {
    const bool holds_indices = tensor == &graph.output(op) && finds_index(op.kind);
    if (!is_8bit(tensor->type) && !holds_indices) {
      return {Site::kHost, std::string("it works on ").append(name_of(tensor->type))};
    }
  }
  if (site == Site::kFolded) return {Site::kHost, "its operands are not constant"};
  if (site == Site::kHost) return {site, "the accelerator has no such operation"};
  for (const Limit& limit : limits()) {
    if (limit.spares_wide_lanes && hardware.wide_lanes) continue;
    if (applies(limit, op.kind) && limit.is_exceeded(graph, op)) {
      return {Site::kHost, std::string(limit.reason)};
    }
  }
  return {is_move(graph, op) ? Site::kMove : site, {}};
}

std::vector<Placement> place_model(const Graph& imported, const Graph& simplified,
                                   const Hardware& hardware) {
  std::vector<Placement> placements(imported.operators.size(), {Site::kFolded, {}});
  for (const Operator& op : simplified.operators) {
    // Where one operator became several, the one that does most of the work speaks for it.
    Placement placement = place(simplified, op, hardware);
    Placement& chosen = placements[op.origin];
    if (chosen.site != Site::kHost &&
        (placement.site == Site::kHost || placement.site < chosen.site)) {
      chosen = std::move(placement);
    }
  }
  return placements;
}

}  // namespace systolix
