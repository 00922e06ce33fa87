// The parameters of operators, fully resolved: axes are not negative and padding is explicit.
#pragma once

#include <array>
#include <cstdint>
#include <variant>
#include <vector>

namespace systolix {

// Program files store the numbers of the enumerations here: add new values at the end.

enum class Activation : uint8_t { kNone, kRelu, kRelu6, kReluN1To1 };

// How a FULLY_CONNECTED accumulator is scaled. See docs/arithmetic.md.
enum class Rounding : uint8_t {
  kDouble,  // TensorFlow 2.19 and TFLite Micro: two integer roundings
  kLitert,  // LiteRT from 1.3: one rounding of a float64 product
};

// One spatial axis of a sliding window. Output position `o` and tap `k` meet at input position
// `o * stride + k * dilation - padding`; positions outside the input contribute nothing. In
// TRANSPOSE_CONV, input and output change places in that formula.
struct WindowAxis {
  int32_t size = 1;
  int32_t stride = 1;
  int32_t dilation = 1;
  int32_t padding = 0;  // before the first element; that after the last follows from the shapes

  int32_t span() const { return (size - 1) * dilation + 1; }
  bool operator==(const WindowAxis&) const = default;
};

struct Window {
  WindowAxis height;
  WindowAxis width;
};

struct FullyConnectedOptions {
  Rounding rounding = Rounding::kDouble;
};

struct MatMulOptions {
  bool transpose_left = false;
  bool transpose_right = false;
};

struct LeakyReluOptions {
  float alpha = 0;
};

struct GeluOptions {
  bool approximate = false;
};

struct SoftmaxOptions {
  float beta = 1;
};

struct ResponseNormOptions {
  int32_t radius = 0;
  float bias = 0;
  float alpha = 0;
  float beta = 0;
};

struct ResizeOptions {
  bool align_corners = false;
  bool half_pixel_centers = false;
};

// An axis of the input; for PACK, of the output.
struct Axis {
  int32_t axis = 0;
};

// Ascending and distinct; for TRANSPOSE, the input axis that each output axis takes.
struct Axes {
  std::vector<int32_t> axes;
};

// One entry for each input axis. The output's shape is `count`, give or take axes of extent 1.
struct SliceOptions {
  std::vector<int32_t> begin;
  std::vector<int32_t> step;
  std::vector<int32_t> count;
};

struct PadOptions {
  std::vector<int32_t> before;  // for each axis; the padding after follows from the shapes
  bool repeat_edge = false;     // MIRROR_PAD: SYMMETRIC rather than REFLECT
};

// One entry for each spatial axis: those from 1 on.
struct BlockOptions {
  std::vector<int32_t> block;
  std::vector<int32_t> before;  // leading padding, or crop for BATCH_TO_SPACE_ND
};

struct GatherOptions {
  int32_t axis = 0;
  int32_t batch_dims = 0;
};

// The output byte for each input byte, whether either is signed or not.
using LookupTable = std::array<uint8_t, 256>;

// A loop nest that copies elements. Offsets and strides count elements; a source stride may be
// zero or negative.
struct BlockCopy {
  static constexpr int32_t kFill = -1;

  struct Loop {
    int64_t count = 1;
    int64_t source_stride = 0;
    int64_t destination_stride = 0;

    bool operator==(const Loop&) const = default;
  };

  int32_t input = 0;   // position among the operator's inputs, or kFill
  int32_t output = 0;  // position among its outputs
  int64_t fill = 0;    // with kFill, the element to write, in the low bytes
  int64_t source_offset = 0;
  int64_t destination_offset = 0;
  std::vector<Loop> loops;  // outermost first

  bool operator==(const BlockCopy&) const = default;
};

// Together the copies write each output element exactly once, so their order is free.
using CopyList = std::vector<BlockCopy>;

using Options =
    std::variant<std::monostate, Window, FullyConnectedOptions, MatMulOptions, LeakyReluOptions,
                 GeluOptions, SoftmaxOptions, ResponseNormOptions, ResizeOptions, Axis, Axes,
                 SliceOptions, PadOptions, BlockOptions, GatherOptions, LookupTable, CopyList>;

}  // namespace systolix
