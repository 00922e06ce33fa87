// PNG and JPEG files as a model's input.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/program/program.h"

namespace systolix {

struct PixelOptions {
  std::vector<double> range;  // the values that pixels 0 and 255 stand for
  std::vector<double> mean;   // one, or one for each channel
  std::vector<double> deviation;
};

// Turns a pixel into a real value: from 0..255 to the range, and then (x - mean) / deviation.
class PixelScale {
 public:
  // Without --range, --mean or --std, pixels span a quantized input's whole range.
  PixelScale(const PixelOptions& options, const ProgramTensor& input, int channels);

  double operator()(uint8_t pixel, int channel) const;
  std::string description() const;

 private:
  double low_ = 0;
  double high_ = 1;
  std::vector<double> mean_;
  std::vector<double> deviation_;
};

// Errors have the code "bad-input".
class ImageReader {
 public:
  ImageReader(const PixelOptions& options, const ProgramTensor& input);

  // Stretched to the input's size, with its channels and layout.
  Value read(const std::string& file) const;
  std::string description() const;

 private:
  struct Layout {
    int height = 0;
    int width = 0;
    int channels = 0;
    bool channels_first = false;
  };

  static Layout layout_of(const ProgramTensor& input);
  std::vector<uint8_t> pixels_of(const std::string& file) const;

  ProgramTensor input_;
  Layout layout_;
  PixelScale scale_;
};

}  // namespace systolix
