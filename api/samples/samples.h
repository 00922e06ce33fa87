// The inputs of `run`, which may give several samples.
#pragma once

#include <string>
#include <vector>

#include "api/samples/image.h"
#include "runtime/feeds.h"

namespace systolix {

struct Samples {
  std::vector<Feed> feeds;
  std::vector<std::string> names;   // one for each sample
  std::vector<std::string> images;  // how each input that takes images is made
  std::vector<std::string> notes;   // on files that were passed over
};

// Each --input is a .npy file, a stack of arrays in one, an image, raw bytes, or a folder of single
// ones. Files in a folder are read only when they are needed. Code: "bad-input".
Samples find_samples(const std::vector<ProgramTensor>& inputs,
                     const std::vector<std::string>& arguments, const PixelOptions& options);

}  // namespace systolix
