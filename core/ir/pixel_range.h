// The real values that an image's pixels stand for in a model's input.
#pragma once

#include <optional>

#include "core/ir/graph.h"

namespace systolix {

constexpr int kWhite = 255;
constexpr int kMaxImageChannels = 4;

// The real values of black and of white.
struct PixelRange {
  double low = 0;
  double high = 1;
};

// The least and the greatest real value that a tensor of an integer type can hold.
PixelRange whole_range_of(DataType type, const Quantization& quantization);

// The whole range of an 8-bit input, if that is close to 0..1, -1..1, 0..255 or -128..127. Any
// other range comes from a scale that cannot be told from it, such as a mean for each channel.
std::optional<PixelRange> guess_pixel_range(DataType type, const Quantization& quantization);

// Whether each list has from one to four finite numbers, and every deviation is positive.
bool is_valid(const Normalization& normalization);

// Stands for metadata that cannot be used. It may have given any scale, so none may be guessed.
inline Normalization damaged_normalization() { return {{0}, {0}}; }

}  // namespace systolix
