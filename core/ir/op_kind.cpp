#include "core/ir/op_kind.h"

#include <algorithm>
#include <array>
#include <type_traits>

#include "core/ir/options.h"

namespace systolix {
namespace {

using enum OpKind;

constexpr unsigned bit(DataType type) { return 1U << static_cast<int>(type); }

constexpr unsigned k8Bit = bit(DataType::kInt8) | bit(DataType::kUint8);
constexpr unsigned kFloat = bit(DataType::kFloat32);
constexpr unsigned kInteger = bit(DataType::kInt32) | bit(DataType::kInt64);
constexpr unsigned kBoolean = bit(DataType::kBool);
constexpr unsigned kReal = k8Bit | kFloat;
constexpr unsigned kNumber = kReal | kInteger;
constexpr unsigned kAny = ~0U;
constexpr int kVariadic = OpSignature::kVariadic;

template <typename T, size_t Index = 0>
constexpr size_t index_in_options() {
  if constexpr (std::is_same_v<T, std::variant_alternative_t<Index, Options>>) {
    return Index;
  } else {
    return index_in_options<T, Index + 1>();
  }
}

template <typename T>
constexpr size_t kTakes = index_in_options<T>();

constexpr std::array<OpSignature, kOpKindCount> kSignatures{{
    {kConv2d, "CONV_2D", OpFamily::kProduct, 3, k8Bit, kTakes<Window>},
    {kDepthwiseConv2d, "DEPTHWISE_CONV_2D", OpFamily::kProduct, 3, k8Bit, kTakes<Window>},
    {kTransposeConv, "TRANSPOSE_CONV", OpFamily::kProduct, 3, k8Bit, kTakes<Window>},
    {kFullyConnected, "FULLY_CONNECTED", OpFamily::kProduct, 3, k8Bit,
     kTakes<FullyConnectedOptions>},
    {kBatchMatMul, "BATCH_MATMUL", OpFamily::kProduct, 2, k8Bit, kTakes<MatMulOptions>},
    {kAveragePool2d, "AVERAGE_POOL_2D", OpFamily::kPool, 1, kReal, kTakes<Window>},
    {kMaxPool2d, "MAX_POOL_2D", OpFamily::kPool, 1, kReal, kTakes<Window>},
    {kL2Pool2d, "L2_POOL_2D", OpFamily::kPool, 1, kFloat, kTakes<Window>},
    {kAdd, "ADD", OpFamily::kBinary, 2, kNumber},
    {kSub, "SUB", OpFamily::kBinary, 2, kNumber},
    {kMul, "MUL", OpFamily::kBinary, 2, kNumber},
    {kDiv, "DIV", OpFamily::kBinary, 2, kNumber},
    {kFloorDiv, "FLOOR_DIV", OpFamily::kBinary, 2, kNumber},
    {kFloorMod, "FLOOR_MOD", OpFamily::kBinary, 2, kNumber},
    {kPow, "POW", OpFamily::kBinary, 2, kFloat | kInteger},
    {kMaximum, "MAXIMUM", OpFamily::kBinary, 2, kNumber},
    {kMinimum, "MINIMUM", OpFamily::kBinary, 2, kNumber},
    {kSquaredDifference, "SQUARED_DIFFERENCE", OpFamily::kBinary, 2, kNumber},
    {kPrelu, "PRELU", OpFamily::kBinary, 2, kReal},
    {kEqual, "EQUAL", OpFamily::kComparison, 2, kNumber | kBoolean},
    {kNotEqual, "NOT_EQUAL", OpFamily::kComparison, 2, kNumber | kBoolean},
    {kLess, "LESS", OpFamily::kComparison, 2, kNumber},
    {kLessEqual, "LESS_EQUAL", OpFamily::kComparison, 2, kNumber},
    {kGreater, "GREATER", OpFamily::kComparison, 2, kNumber},
    {kGreaterEqual, "GREATER_EQUAL", OpFamily::kComparison, 2, kNumber},
    {kLogicalAnd, "LOGICAL_AND", OpFamily::kBinary, 2, kBoolean},
    {kLogicalOr, "LOGICAL_OR", OpFamily::kBinary, 2, kBoolean},
    {kAddN, "ADD_N", OpFamily::kAddN, kVariadic, kNumber},
    {kSelect, "SELECT", OpFamily::kSelect, 3, kBoolean},
    {kSelectV2, "SELECT_V2", OpFamily::kSelect, 3, kBoolean},
    {kRelu, "RELU", OpFamily::kUnary, 1, kReal},
    {kRelu6, "RELU6", OpFamily::kUnary, 1, kReal},
    {kReluN1To1, "RELU_N1_TO_1", OpFamily::kUnary, 1, kReal},
    {kRelu0To1, "RELU_0_TO_1", OpFamily::kUnary, 1, kReal},
    {kLogistic, "LOGISTIC", OpFamily::kUnary, 1, kReal},
    {kTanh, "TANH", OpFamily::kUnary, 1, kReal},
    {kHardSwish, "HARD_SWISH", OpFamily::kUnary, 1, kReal},
    {kLeakyRelu, "LEAKY_RELU", OpFamily::kUnary, 1, kReal, kTakes<LeakyReluOptions>},
    {kElu, "ELU", OpFamily::kUnary, 1, kReal},
    {kGelu, "GELU", OpFamily::kUnary, 1, kReal, kTakes<GeluOptions>},
    {kExp, "EXP", OpFamily::kUnary, 1, kReal},
    {kLog, "LOG", OpFamily::kUnary, 1, kReal},
    {kSqrt, "SQRT", OpFamily::kUnary, 1, kReal},
    {kRsqrt, "RSQRT", OpFamily::kUnary, 1, kReal},
    {kAbs, "ABS", OpFamily::kUnary, 1, kNumber},
    {kNeg, "NEG", OpFamily::kUnary, 1, kNumber},
    {kSquare, "SQUARE", OpFamily::kUnary, 1, kNumber},
    {kSin, "SIN", OpFamily::kUnary, 1, kReal},
    {kCos, "COS", OpFamily::kUnary, 1, kReal},
    {kFloor, "FLOOR", OpFamily::kUnary, 1, kReal},
    {kCeil, "CEIL", OpFamily::kUnary, 1, kReal},
    {kRound, "ROUND", OpFamily::kUnary, 1, kReal},
    {kLogicalNot, "LOGICAL_NOT", OpFamily::kUnary, 1, kBoolean},
    {kQuantize, "QUANTIZE", OpFamily::kUnary, 1, kReal},
    {kDequantize, "DEQUANTIZE", OpFamily::kUnary, 1, k8Bit},
    {kCast, "CAST", OpFamily::kUnary, 1, kAny},
    {kMean, "MEAN", OpFamily::kReduction, 1, kNumber, kTakes<Axes>},
    {kSum, "SUM", OpFamily::kReduction, 1, kNumber, kTakes<Axes>},
    {kReduceMax, "REDUCE_MAX", OpFamily::kReduction, 1, kNumber, kTakes<Axes>},
    {kReduceMin, "REDUCE_MIN", OpFamily::kReduction, 1, kNumber, kTakes<Axes>},
    {kReduceProd, "REDUCE_PROD", OpFamily::kReduction, 1, kNumber, kTakes<Axes>},
    {kArgMax, "ARG_MAX", OpFamily::kReduction, 1, kNumber, kTakes<Axis>},
    {kArgMin, "ARG_MIN", OpFamily::kReduction, 1, kNumber, kTakes<Axis>},
    {kSoftmax, "SOFTMAX", OpFamily::kNormalization, 1, kReal, kTakes<SoftmaxOptions>},
    {kLogSoftmax, "LOG_SOFTMAX", OpFamily::kNormalization, 1, kReal},
    {kL2Normalization, "L2_NORMALIZATION", OpFamily::kNormalization, 1, kReal},
    {kLocalResponseNormalization, "LOCAL_RESPONSE_NORMALIZATION", OpFamily::kNormalization, 1,
     kFloat, kTakes<ResponseNormOptions>},
    {kResizeBilinear, "RESIZE_BILINEAR", OpFamily::kResize, 1, kReal, kTakes<ResizeOptions>},
    {kResizeNearestNeighbor, "RESIZE_NEAREST_NEIGHBOR", OpFamily::kResize, 1, kAny,
     kTakes<ResizeOptions>},
    {kReshape, "RESHAPE", OpFamily::kReshape, 1, kAny},
    {kSqueeze, "SQUEEZE", OpFamily::kReshape, 1, kAny},
    {kExpandDims, "EXPAND_DIMS", OpFamily::kReshape, 1, kAny},
    {kDensify, "DENSIFY", OpFamily::kReshape, 1, kAny},
    {kConcatenation, "CONCATENATION", OpFamily::kMove, kVariadic, kAny, kTakes<Axis>},
    {kSplit, "SPLIT", OpFamily::kMove, 1, kAny, kTakes<Axis>},
    {kSplitV, "SPLIT_V", OpFamily::kMove, 1, kAny, kTakes<Axis>},
    {kPack, "PACK", OpFamily::kMove, kVariadic, kAny, kTakes<Axis>},
    {kUnpack, "UNPACK", OpFamily::kMove, 1, kAny, kTakes<Axis>},
    {kSlice, "SLICE", OpFamily::kMove, 1, kAny, kTakes<SliceOptions>},
    {kStridedSlice, "STRIDED_SLICE", OpFamily::kMove, 1, kAny, kTakes<SliceOptions>},
    {kPad, "PAD", OpFamily::kMove, 1, kAny, kTakes<PadOptions>},
    {kPadV2, "PADV2", OpFamily::kMove, 2, kAny, kTakes<PadOptions>},
    {kMirrorPad, "MIRROR_PAD", OpFamily::kMove, 1, kAny, kTakes<PadOptions>},
    {kTranspose, "TRANSPOSE", OpFamily::kMove, 1, kAny, kTakes<Axes>},
    {kReverseV2, "REVERSE_V2", OpFamily::kMove, 1, kAny, kTakes<Axes>},
    {kTile, "TILE", OpFamily::kMove, 1, kAny},
    {kBroadcastTo, "BROADCAST_TO", OpFamily::kMove, 1, kAny},
    {kDepthToSpace, "DEPTH_TO_SPACE", OpFamily::kMove, 1, kAny},
    {kSpaceToDepth, "SPACE_TO_DEPTH", OpFamily::kMove, 1, kAny},
    {kSpaceToBatchNd, "SPACE_TO_BATCH_ND", OpFamily::kMove, 1, kAny, kTakes<BlockOptions>},
    {kBatchToSpaceNd, "BATCH_TO_SPACE_ND", OpFamily::kMove, 1, kAny, kTakes<BlockOptions>},
    {kGather, "GATHER", OpFamily::kMove, 2, kAny, kTakes<GatherOptions>},
    {kGatherNd, "GATHER_ND", OpFamily::kMove, 2, kAny},
    {kShape, "SHAPE", OpFamily::kGenerator, 1, kAny},
    {kRank, "RANK", OpFamily::kGenerator, 1, kAny},
    {kFill, "FILL", OpFamily::kGenerator, 1, kAny},
    {kRange, "RANGE", OpFamily::kGenerator, 3, kFloat | kInteger},
    {kZerosLike, "ZEROS_LIKE", OpFamily::kGenerator, 1, kAny},
    {kLookup, "LOOKUP", OpFamily::kUnary, 1, k8Bit, kTakes<LookupTable>},
    {kCopy, "COPY", OpFamily::kMove, kVariadic, kAny, kTakes<CopyList>},
}};

constexpr bool in_enum_order() {
  for (size_t i = 0; i < kSignatures.size(); ++i) {
    if (kSignatures[i].kind != static_cast<OpKind>(i)) return false;
  }
  return true;
}
static_assert(in_enum_order());

}  // namespace

const OpSignature& signature_of(OpKind kind) { return kSignatures.at(static_cast<size_t>(kind)); }

bool is_elementwise(OpKind kind) {
  const OpFamily family = family_of(kind);
  return family == OpFamily::kUnary || family == OpFamily::kBinary ||
         family == OpFamily::kComparison || family == OpFamily::kAddN ||
         family == OpFamily::kSelect;
}

std::string_view name_of(OpKind kind) { return signature_of(kind).name; }

std::optional<OpKind> op_kind_named(std::string_view name) {
  const auto* found = std::ranges::find(kSignatures, name, &OpSignature::name);
  return found == kSignatures.end() ? std::nullopt : std::optional(found->kind);
}

}  // namespace systolix
