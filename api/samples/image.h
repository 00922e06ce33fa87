// Image files as a model's input.
#pragma once

#include <string>

#include "api/samples/image_file.h"
#include "api/samples/pixel_scale.h"

namespace systolix {

// Whether the input has the type and shape of one image.
bool takes_images(const ProgramTensor& input);

// Errors have the code "bad-input".
class ImageReader {
 public:
  ImageReader(const PixelOptions& options, const ProgramTensor& input);

  // As read_image gives it, in the input's type and layout.
  Value read(const std::string& file) const;
  std::string description() const;

  struct Layout {
    ImageSize size;
    bool channels_first = false;
  };

 private:
  ProgramTensor input_;
  Layout layout_;
  PixelScale scale_;
};

}  // namespace systolix
