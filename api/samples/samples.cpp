#include "api/samples/samples.h"

#include <algorithm>
#include <filesystem>

#include "api/samples/sample_file.h"
#include "core/support/error.h"
#include "core/support/file.h"
#include "core/support/parallel.h"

namespace systolix {
namespace {

using Kind = SampleFile::Kind;

// The file, or the files of the folder, given for one input.
class Source {
 public:
  Source(const ProgramTensor& input, const std::string& path, const PixelOptions& options)
      : input_(input), origin_(origin_of(path)) {
    std::error_code error;
    is_folder_ = std::filesystem::is_directory(path, error);
    contents_ = is_folder_ ? list_samples(path) : SampleFolder{{SampleFile(path)}, {}};
    const auto is_image = [&](const SampleFile& file) { return kind_of(file) == Kind::kImage; };
    if (std::ranges::any_of(contents_.files, is_image)) images_.emplace(options, input);
  }

  const std::vector<SampleFile>& files() const { return contents_.files; }
  const std::vector<std::string>& notes() const { return contents_.notes; }
  const std::optional<ImageReader>& images() const { return images_; }

  Feed feed() const {
    if (is_folder_) {
      return {origin_, contents_.files.size(),
              [*this](size_t sample) { return read_sample(contents_.files[sample]); }};
    }
    return feed_of(input_, origin_, read(contents_.files.front()));
  }

  // One for each of the feed's samples.
  std::vector<std::string> names(const Feed& feed) const {
    std::vector<std::string> names;
    const bool is_stack = feed.samples && !is_folder_;
    for (size_t i = 0; i < feed.samples.value_or(1); ++i) {
      names.push_back(is_stack ? fmt::format("{}[{}]", contents_.files.front().path(), i)
                               : contents_.files[i].path());
    }
    return names;
  }

  // Finds a damaged file before any work is spent on the others.
  void check_folder() const {
    if (!is_folder_) return;
    for_each_in_parallel(contents_.files.size(), [&](size_t i) {
      const SampleFile& file = contents_.files[i];
      if (kind_of(file) == Kind::kImage) return check_image(file.path());
      read_sample(file);
    });
  }

 private:
  Kind kind_of(const SampleFile& file) const { return file.kind_for(input_); }

  Value read(const SampleFile& file) const {
    if (kind_of(file) == Kind::kImage) return images_->read(file.path());
    if (kind_of(file) == Kind::kRaw)
      return {input_.type, input_.shape, Bytes(read_file(file.path()))};
    return read_array(input_, file.path());
  }

  Value read_sample(const SampleFile& file) const {
    return as_sample(input_, origin_of(file.path()), read(file));
  }

  ProgramTensor input_;
  std::string origin_;
  bool is_folder_ = false;
  SampleFolder contents_;
  std::optional<ImageReader> images_;
};

}  // namespace

Samples find_samples(const std::vector<ProgramTensor>& inputs,
                     const std::vector<std::string>& arguments, const PixelOptions& options) {
  Samples samples{{}, assign_files(inputs, arguments), {""}, {}, {}, {}};
  std::vector<Source> sources;
  for (const InputFile& given : samples.files) {
    const Source& source = sources.emplace_back(inputs[given.index], given.file, options);
    samples.notes.insert(samples.notes.end(), source.notes().begin(), source.notes().end());
    for (const SampleFile& file : source.files()) samples.files_read.emplace_back(file.path());
    if (source.images()) samples.images.push_back(source.images()->description());

    // The first input with several values names the samples.
    Feed feed = source.feed();
    if (samples.feeds.empty() || (feed.samples && !count_samples(samples.feeds))) {
      samples.names = source.names(feed);
    }
    samples.feeds.push_back(std::move(feed));
  }
  if (!options.empty() && samples.images.empty()) {
    fail("usage",
         "PixelOptions::range, PixelOptions::mean and PixelOptions::deviation apply to images, and "
         "no input is one");
  }
  count_samples(samples.feeds);  // a quick refusal comes before the slow ones
  for (const Source& source : sources) source.check_folder();
  return samples;
}

}  // namespace systolix
