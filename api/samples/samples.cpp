#include "api/samples/samples.h"

#include <algorithm>
#include <filesystem>

#include "api/samples/image.h"
#include "api/samples/inputs.h"
#include "core/support/error.h"
#include "core/support/file.h"
#include "core/support/text.h"

namespace systolix {
namespace {

namespace fs = std::filesystem;

enum class Kind { kNpy, kImage, kRaw, kOther };

Kind kind_of(const fs::path& file) {
  const std::string extension = lower_case(file.extension().string());
  if (extension == ".png" || extension == ".jpg" || extension == ".jpeg") return Kind::kImage;
  if (extension == ".bin" || extension == ".raw") return Kind::kRaw;
  return extension == ".npy" ? Kind::kNpy : Kind::kOther;
}

std::vector<std::string> inputs_in(const std::string& folder, std::vector<std::string>& notes) {
  std::vector<std::string> files;
  std::error_code error;
  for (const fs::path& path : fs::directory_iterator(folder, error)) {
    if (path.filename().string().starts_with('.')) continue;
    if (kind_of(path) != Kind::kOther) {
      files.push_back(path);
    } else {
      notes.push_back(
          fmt::format("'{}' is passed over, since it is no kind of input", path.string()));
    }
  }
  if (error) fail("cannot-read", "cannot read '{}': {}", folder, error.message());
  if (files.empty())
    fail("bad-input", "the folder '{}' has no .npy, .png, .jpg, .bin or .raw file", folder);
  std::ranges::sort(files);
  return files;
}

Value read_sample(const ProgramTensor& input, const std::optional<ImageReader>& images,
                  const std::string& file) {
  const Kind kind = kind_of(file);
  if (kind == Kind::kImage) return images->read(file);
  return as_sample(input, origin_of(file),
                   kind == Kind::kRaw ? Value{input.type, input.shape, Bytes(read_file(file))}
                                      : read_array(input, file));
}

// The first input with several values names the samples.
void add_input(const PixelOptions& options, const ProgramTensor& input, const std::string& path,
               Samples& samples) {
  std::error_code error;
  const bool is_folder = fs::is_directory(path, error);
  std::vector<std::string> names = is_folder ? inputs_in(path, samples.notes) : std::vector{path};
  std::optional<ImageReader> images;
  if (std::ranges::count(names, Kind::kImage, kind_of) > 0) {
    samples.images.push_back(images.emplace(options, input).description());
  }

  Feed feed;
  if (is_folder) {
    feed = {origin_of(path), names.size(),
            [=](size_t sample) { return read_sample(input, images, names[sample]); }};
  } else if (images || kind_of(path) == Kind::kRaw) {
    feed = feed_of(input, origin_of(path), read_sample(input, images, path));
  } else {
    feed = feed_of(input, origin_of(path), read_array(input, path));
    names.resize(feed.samples ? 0 : 1);
    while (names.size() < feed.samples) names.push_back(fmt::format("{}[{}]", path, names.size()));
  }
  if (samples.feeds.empty() || (feed.samples && !count_samples(samples.feeds))) {
    samples.names = std::move(names);
  }
  samples.feeds.push_back(std::move(feed));
}

}  // namespace

Samples find_samples(const std::vector<ProgramTensor>& inputs,
                     const std::vector<std::string>& arguments, const PixelOptions& options) {
  const std::vector<std::string> paths = assign_files(inputs, arguments);
  Samples samples{{}, {""}, {}, {}};
  for (size_t i = 0; i < inputs.size(); ++i) add_input(options, inputs[i], paths[i], samples);
  const bool scales_pixels =
      !options.range.empty() || !options.mean.empty() || !options.deviation.empty();
  if (scales_pixels && samples.images.empty()) {
    fail("usage", "--range, --mean and --std apply to PNG and JPEG files, and no input is one");
  }
  return samples;
}

}  // namespace systolix
