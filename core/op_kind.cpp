#include "core/op_kind.h"

#include <algorithm>
#include <array>

namespace systolix {
namespace {

struct NamedKind {
  OpKind kind;
  std::string_view name;
};

constexpr std::array<NamedKind, kOpKindCount> kNames{{
    {OpKind::kConv2d, "CONV_2D"},
    {OpKind::kDepthwiseConv2d, "DEPTHWISE_CONV_2D"},
    {OpKind::kTransposeConv, "TRANSPOSE_CONV"},
    {OpKind::kFullyConnected, "FULLY_CONNECTED"},
    {OpKind::kBatchMatMul, "BATCH_MATMUL"},
    {OpKind::kAveragePool2d, "AVERAGE_POOL_2D"},
    {OpKind::kMaxPool2d, "MAX_POOL_2D"},
    {OpKind::kL2Pool2d, "L2_POOL_2D"},
    {OpKind::kAdd, "ADD"},
    {OpKind::kSub, "SUB"},
    {OpKind::kMul, "MUL"},
    {OpKind::kDiv, "DIV"},
    {OpKind::kFloorDiv, "FLOOR_DIV"},
    {OpKind::kFloorMod, "FLOOR_MOD"},
    {OpKind::kPow, "POW"},
    {OpKind::kMaximum, "MAXIMUM"},
    {OpKind::kMinimum, "MINIMUM"},
    {OpKind::kSquaredDifference, "SQUARED_DIFFERENCE"},
    {OpKind::kPrelu, "PRELU"},
    {OpKind::kEqual, "EQUAL"},
    {OpKind::kNotEqual, "NOT_EQUAL"},
    {OpKind::kLess, "LESS"},
    {OpKind::kLessEqual, "LESS_EQUAL"},
    {OpKind::kGreater, "GREATER"},
    {OpKind::kGreaterEqual, "GREATER_EQUAL"},
    {OpKind::kLogicalAnd, "LOGICAL_AND"},
    {OpKind::kLogicalOr, "LOGICAL_OR"},
    {OpKind::kAddN, "ADD_N"},
    {OpKind::kSelect, "SELECT"},
    {OpKind::kSelectV2, "SELECT_V2"},
    {OpKind::kRelu, "RELU"},
    {OpKind::kRelu6, "RELU6"},
    {OpKind::kReluN1To1, "RELU_N1_TO_1"},
    {OpKind::kRelu0To1, "RELU_0_TO_1"},
    {OpKind::kLogistic, "LOGISTIC"},
    {OpKind::kTanh, "TANH"},
    {OpKind::kHardSwish, "HARD_SWISH"},
    {OpKind::kLeakyRelu, "LEAKY_RELU"},
    {OpKind::kElu, "ELU"},
    {OpKind::kGelu, "GELU"},
    {OpKind::kExp, "EXP"},
    {OpKind::kLog, "LOG"},
    {OpKind::kSqrt, "SQRT"},
    {OpKind::kRsqrt, "RSQRT"},
    {OpKind::kAbs, "ABS"},
    {OpKind::kNeg, "NEG"},
    {OpKind::kSquare, "SQUARE"},
    {OpKind::kSin, "SIN"},
    {OpKind::kCos, "COS"},
    {OpKind::kFloor, "FLOOR"},
    {OpKind::kCeil, "CEIL"},
    {OpKind::kRound, "ROUND"},
    {OpKind::kLogicalNot, "LOGICAL_NOT"},
    {OpKind::kQuantize, "QUANTIZE"},
    {OpKind::kDequantize, "DEQUANTIZE"},
    {OpKind::kCast, "CAST"},
    {OpKind::kMean, "MEAN"},
    {OpKind::kSum, "SUM"},
    {OpKind::kReduceMax, "REDUCE_MAX"},
    {OpKind::kReduceMin, "REDUCE_MIN"},
    {OpKind::kReduceProd, "REDUCE_PROD"},
    {OpKind::kArgMax, "ARG_MAX"},
    {OpKind::kArgMin, "ARG_MIN"},
    {OpKind::kSoftmax, "SOFTMAX"},
    {OpKind::kLogSoftmax, "LOG_SOFTMAX"},
    {OpKind::kL2Normalization, "L2_NORMALIZATION"},
    {OpKind::kLocalResponseNormalization, "LOCAL_RESPONSE_NORMALIZATION"},
    {OpKind::kResizeBilinear, "RESIZE_BILINEAR"},
    {OpKind::kResizeNearestNeighbor, "RESIZE_NEAREST_NEIGHBOR"},
    {OpKind::kReshape, "RESHAPE"},
    {OpKind::kSqueeze, "SQUEEZE"},
    {OpKind::kExpandDims, "EXPAND_DIMS"},
    {OpKind::kDensify, "DENSIFY"},
    {OpKind::kConcatenation, "CONCATENATION"},
    {OpKind::kSplit, "SPLIT"},
    {OpKind::kSplitV, "SPLIT_V"},
    {OpKind::kPack, "PACK"},
    {OpKind::kUnpack, "UNPACK"},
    {OpKind::kSlice, "SLICE"},
    {OpKind::kStridedSlice, "STRIDED_SLICE"},
    {OpKind::kPad, "PAD"},
    {OpKind::kPadV2, "PADV2"},
    {OpKind::kMirrorPad, "MIRROR_PAD"},
    {OpKind::kTranspose, "TRANSPOSE"},
    {OpKind::kReverseV2, "REVERSE_V2"},
    {OpKind::kTile, "TILE"},
    {OpKind::kBroadcastTo, "BROADCAST_TO"},
    {OpKind::kDepthToSpace, "DEPTH_TO_SPACE"},
    {OpKind::kSpaceToDepth, "SPACE_TO_DEPTH"},
    {OpKind::kSpaceToBatchNd, "SPACE_TO_BATCH_ND"},
    {OpKind::kBatchToSpaceNd, "BATCH_TO_SPACE_ND"},
    {OpKind::kGather, "GATHER"},
    {OpKind::kGatherNd, "GATHER_ND"},
    {OpKind::kShape, "SHAPE"},
    {OpKind::kRank, "RANK"},
    {OpKind::kFill, "FILL"},
    {OpKind::kRange, "RANGE"},
    {OpKind::kZerosLike, "ZEROS_LIKE"},
    {OpKind::kLookup, "LOOKUP"},
    {OpKind::kCopy, "COPY"},
}};

constexpr bool in_enum_order() {
  for (size_t i = 0; i < kNames.size(); ++i) {
    if (kNames[i].kind != static_cast<OpKind>(i)) return false;
  }
  return true;
}
static_assert(in_enum_order());

}  // namespace

std::string_view name_of(OpKind kind) { return kNames.at(static_cast<size_t>(kind)).name; }

std::optional<OpKind> op_kind_named(std::string_view name) {
  const auto* found = std::ranges::find(kNames, name, &NamedKind::name);
  return found == kNames.end() ? std::nullopt : std::optional(found->kind);
}

}  // namespace systolix
