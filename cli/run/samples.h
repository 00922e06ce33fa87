// The inputs of `run`, which may give several samples.
#pragma once

#include <string>
#include <vector>

#include "api/feeds.h"
#include "cli/options.h"

namespace systolix::cli {

struct Samples {
  std::vector<Feed> feeds;
  std::vector<std::string> names;   // one for each sample
  std::vector<std::string> images;  // how each input that takes images is made
};

// Each --input is a .npy file, a stack of arrays in one, an image, raw bytes, or a folder of single
// ones. Files in a folder are read only when they are needed. Code: "bad-input".
Samples find_samples(const Options& options, const std::vector<ProgramTensor>& inputs);

}  // namespace systolix::cli
