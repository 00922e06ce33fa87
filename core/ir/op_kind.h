// The kinds of operator, with the operands and the Options alternative that each one has.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "core/ir/value.h"

namespace systolix {

// Operands that only describe a shape (axes, sizes, paddings, bounds) are not inputs here: the
// importer resolves them into the options and the output's shape.
enum class OpKind : uint8_t {
  // Inputs: data, weights, int32 bias (always present). Weights are OHWI, 1HWO for depthwise and
  // [O,I] for fully connected. Convolution groups and depth multipliers follow from the shapes.
  kConv2d,           // Window
  kDepthwiseConv2d,  // Window
  kTransposeConv,    // Window
  kFullyConnected,   // FullyConnectedOptions

  // Two inputs, whose batch axes broadcast.
  kBatchMatMul,  // MatMulOptions

  // Pooling, over NHWC.
  kAveragePool2d,  // Window
  kMaxPool2d,      // Window
  kL2Pool2d,       // Window

  // Elementwise, of two inputs that broadcast.
  kAdd,
  kSub,
  kMul,
  kDiv,
  kFloorDiv,
  kFloorMod,
  kPow,
  kMaximum,
  kMinimum,
  kSquaredDifference,
  kPrelu,
  kEqual,
  kNotEqual,
  kLess,
  kLessEqual,
  kGreater,
  kGreaterEqual,
  kLogicalAnd,
  kLogicalOr,

  // Elementwise, of more inputs.
  kAddN,
  kSelect,
  kSelectV2,

  // Elementwise, of one input.
  kRelu,
  kRelu6,
  kReluN1To1,
  kRelu0To1,
  kLogistic,
  kTanh,
  kHardSwish,
  kLeakyRelu,  // LeakyReluOptions
  kElu,
  kGelu,  // GeluOptions
  kExp,
  kLog,
  kSqrt,
  kRsqrt,
  kAbs,
  kNeg,
  kSquare,
  kSin,
  kCos,
  kFloor,
  kCeil,
  kRound,
  kLogicalNot,
  kQuantize,
  kDequantize,
  kCast,

  // Reductions. Only the output's shape tells whether the reduced axes are kept.
  kMean,        // Axes
  kSum,         // Axes
  kReduceMax,   // Axes
  kReduceMin,   // Axes
  kReduceProd,  // Axes
  kArgMax,      // Axis
  kArgMin,      // Axis

  // Normalisations along the last axis.
  kSoftmax,  // SoftmaxOptions
  kLogSoftmax,
  kL2Normalization,
  kLocalResponseNormalization,  // ResponseNormOptions

  // Resampling, to the output's height and width.
  kResizeBilinear,         // ResizeOptions
  kResizeNearestNeighbor,  // ResizeOptions

  // The same bytes under another shape. A sparse constant is already dense when DENSIFY reads it.
  kReshape,
  kSqueeze,
  kExpandDims,
  kDensify,

  // Moves. Sizes and repeat counts follow from the shapes. The data is the first input.
  // The second, where there is one, is the value with which PADV2 fills, or the indices of GATHER
  // and GATHER_ND.
  kConcatenation,  // Axis
  kSplit,          // Axis
  kSplitV,         // Axis
  kPack,           // Axis
  kUnpack,         // Axis
  kSlice,          // SliceOptions
  kStridedSlice,   // SliceOptions
  kPad,            // PadOptions
  kPadV2,          // PadOptions
  kMirrorPad,      // PadOptions
  kTranspose,      // Axes
  kReverseV2,      // Axes
  kTile,
  kBroadcastTo,
  kDepthToSpace,
  kSpaceToDepth,
  kSpaceToBatchNd,  // BlockOptions
  kBatchToSpaceNd,  // BlockOptions
  kGather,          // GatherOptions
  kGatherNd,

  // Generators. FILL's one input is the value; RANGE's are start, limit and step.
  kShape,
  kRank,
  kFill,
  kRange,
  kZerosLike,

  // Made by rewrites only.
  kLookup,  // LookupTable
  kCopy,    // CopyList
};

constexpr int kOpKindCount = static_cast<int>(OpKind::kCopy) + 1;

// Kinds of one family share their shape rule and their kernel.
enum class OpFamily : uint8_t {
  kProduct,
  kPool,
  kUnary,
  kBinary,
  kComparison,
  kAddN,
  kSelect,
  kReduction,
  kNormalization,
  kResize,
  kReshape,
  kMove,
  kGenerator,
};

// What every operator of one kind has in common.
struct OpSignature {
  static constexpr int kVariadic = -1;

  OpKind kind;
  std::string_view name;
  OpFamily family;
  int input_count;
  unsigned input_types;      // of the first input: a bit for each DataType
  size_t options_index = 0;  // of its alternative in Options

  bool accepts(DataType type) const { return (input_types >> static_cast<int>(type) & 1) != 0; }
};

const OpSignature& signature_of(OpKind kind);
inline OpFamily family_of(OpKind kind) { return signature_of(kind).family; }

// Whether each output element depends only on the input elements at its place, after broadcasting.
bool is_elementwise(OpKind kind);

// TFLite's name for the kind, such as "CONV_2D".
std::string_view name_of(OpKind kind);
std::optional<OpKind> op_kind_named(std::string_view name);

}  // namespace systolix
