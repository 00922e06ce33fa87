// From an image's pixels to the values of a model's input.
#pragma once

#include <string>
#include <vector>

#include "core/ir/pixel_range.h"
#include "core/program/program.h"

namespace systolix {

struct PixelOptions {
  std::vector<double> range;  // the values that pixels 0 and 255 stand for
  std::vector<double> mean;   // one, or one for each channel
  std::vector<double> deviation;

  bool empty() const { return range.empty() && mean.empty() && deviation.empty(); }
};

// A pixel goes from 0..255 to the range, then becomes (x - mean) / deviation, and is quantized.
class PixelScale {
 public:
  // For an input of an 8-bit type or float32. The scale is that of the options, or else of the
  // model's metadata, or else guess_pixel_range's. Code: "bad-input", if there is none or it does
  // not suit the input's quantization.
  PixelScale(const PixelOptions& options, const ProgramTensor& input, int channels);

  float real(int pixel, int channel) const;
  int32_t quantized(int pixel, int channel) const;  // for an 8-bit input
  std::string description() const;

 private:
  void check_fit(const ProgramTensor& input, int channel) const;

  Tensor input_;  // for its type and quantization
  PixelRange range_;
  std::vector<double> mean_;
  std::vector<double> deviation_;
  bool is_from_metadata_ = false;
};

}  // namespace systolix
