// The inputs of `run`, which may give several samples to run one after another.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/run/image.h"

namespace systolix::cli {

// What one --input gives: a .npy file, a stack of arrays in one, an image, raw bytes, or a folder
// of single ones. Files in a folder are read only when they are needed.
class InputSource {
 public:
  InputSource(const Options& options, ProgramTensor input, const std::string& path);

  bool is_several() const { return is_folder_ || stack_; }
  size_t size() const;
  std::string name(size_t sample) const;
  Value at(size_t sample) const;

  const std::optional<ImageReader>& images() const { return images_; }

 private:
  Value read_raw(const std::string& file) const;

  ProgramTensor input_;
  std::vector<std::string> files_;
  bool is_folder_ = false;
  std::optional<Value> stack_;
  std::optional<ImageReader> images_;
};

// An input that has one value serves every sample. Code: "bad-input".
class Samples {
 public:
  Samples(const Options& options, const std::vector<ProgramTensor>& inputs);

  // Whether the outputs get an axis for the samples.
  bool is_several() const { return several_.has_value(); }
  size_t size() const { return several_ ? sources_[*several_].size() : 1; }
  std::string name(size_t sample) const;
  std::vector<Value> at(size_t sample) const;

  std::vector<std::string> image_descriptions() const;

 private:
  std::vector<InputSource> sources_;
  std::optional<size_t> several_;  // a source that is
};

}  // namespace systolix::cli
