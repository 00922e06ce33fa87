// The inputs of `run`, which may give several samples.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "api/samples/image.h"
#include "api/samples/inputs.h"

namespace systolix {

struct Samples {
  std::vector<Feed> feeds;
  std::vector<InputFile> files;     // parallel to the feeds
  std::vector<std::string> names;   // one for each sample
  std::vector<std::string> images;  // how each input that takes images is made
  std::vector<std::string> notes;   // on files that were passed over
  std::vector<std::filesystem::path> files_read;
};

// The arguments are those of assign_files. Each is a .npy file, a stack of arrays in one, an image,
// raw bytes, or a folder of single ones. Every file of a folder is checked here, on all cores, and
// read again when its sample runs. Code: "bad-input".
Samples find_samples(const std::vector<ProgramTensor>& inputs,
                     const std::vector<std::string>& arguments, const PixelOptions& options);

}  // namespace systolix
