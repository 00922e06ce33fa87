#include "cli/run/samples.h"

#include <algorithm>
#include <filesystem>

#include "cli/inputs.h"
#include "cli/npy.h"
#include "cli/table.h"
#include "core/error.h"
#include "core/file.h"
#include "core/text.h"

namespace systolix::cli {
namespace {

namespace fs = std::filesystem;

enum class Kind { kNpy, kImage, kRaw, kOther };

Kind kind_of(const fs::path& file) {
  const std::string extension = lower_case(file.extension().string());
  if (extension == ".png" || extension == ".jpg" || extension == ".jpeg") return Kind::kImage;
  if (extension == ".bin" || extension == ".raw") return Kind::kRaw;
  return extension == ".npy" ? Kind::kNpy : Kind::kOther;
}

std::vector<std::string> inputs_in(const std::string& folder) {
  std::vector<std::string> files;
  std::error_code error;
  for (const fs::path& path : fs::directory_iterator(folder, error)) {
    if (path.filename().string().starts_with('.')) continue;
    if (kind_of(path) != Kind::kOther) {
      files.push_back(path);
    } else {
      note(fmt::format("'{}' is passed over, since it is no kind of input", path.string()));
    }
  }
  if (error) fail("cannot-read", "cannot read '{}': {}", folder, error.message());
  if (files.empty())
    fail("bad-input", "the folder '{}' has no .npy, .png, .jpg, .bin or .raw file", folder);
  std::ranges::sort(files);
  return files;
}

// An axis of samples comes before the input's shape, or takes the place of its batch of 1.
bool is_stack(const Shape& shape, const Shape& input) {
  if (shape.empty() || shape[0] == 0 || shape == input) return false;
  Shape sample(shape.begin() + 1, shape.end());
  if (sample == input) return true;
  sample.insert(sample.begin(), 1);
  return sample == input;
}

}  // namespace

InputSource::InputSource(const Options& options, ProgramTensor input, const std::string& path)
    : input_(std::move(input)) {
  std::error_code error;
  is_folder_ = fs::is_directory(path, error);
  files_ = is_folder_ ? inputs_in(path) : std::vector{path};
  if (std::ranges::count(files_, Kind::kImage, kind_of) > 0) images_.emplace(options, input_);
  if (is_folder_ || kind_of(path) == Kind::kImage || kind_of(path) == Kind::kRaw) return;
  const NpyArray array = read_npy(path);
  if (!is_stack(array.shape, input_.shape)) return;
  check_input_type(input_, path, array);
  stack_ = {input_.type, array.shape, array.bytes};
}

size_t InputSource::size() const { return stack_ ? stack_->shape[0] : files_.size(); }

std::string InputSource::name(size_t sample) const {
  return stack_ ? fmt::format("{}[{}]", files_[0], sample) : files_[sample];
}

Value InputSource::at(size_t sample) const {
  if (stack_) {
    const size_t bytes = input_.byte_size();
    return {input_.type, input_.shape, stack_->bytes.slice(sample * bytes, bytes)};
  }
  const std::string& file = files_[is_folder_ ? sample : 0];
  if (kind_of(file) == Kind::kImage) return images_->read(file);
  return kind_of(file) == Kind::kRaw ? read_raw(file) : read_input(input_, file);
}

Value InputSource::read_raw(const std::string& file) const {
  std::vector<uint8_t> bytes = read_file(file);
  if (std::ssize(bytes) != input_.byte_size()) {
    fail("bad-input", "'{}' has {} bytes, but input '{}' takes {}, as {}{}", file, bytes.size(),
         port_name(input_), input_.byte_size(), name_of(input_.type), to_string(input_.shape));
  }
  return {input_.type, input_.shape, Bytes(std::move(bytes))};
}

Samples::Samples(const Options& options, const std::vector<ProgramTensor>& inputs) {
  const std::vector<std::string> paths = assign_files(inputs, options.inputs);
  for (size_t i = 0; i < inputs.size(); ++i) {
    const InputSource& source = sources_.emplace_back(options, inputs[i], paths[i]);
    if (!source.is_several()) continue;
    if (several_ && source.size() != size()) {
      fail("bad-input", "'{}' has {} samples, but '{}' has {}", paths[i], source.size(),
           paths[*several_], size());
    }
    several_ = several_.value_or(i);
  }
  const bool scales_pixels =
      !options.range.empty() || !options.mean.empty() || !options.deviation.empty();
  if (scales_pixels && image_descriptions().empty()) {
    fail("usage", "--range, --mean and --std apply to PNG and JPEG files, and no input is one");
  }
}

std::string Samples::name(size_t sample) const {
  return sources_.empty() ? "" : sources_[several_.value_or(0)].name(sample);
}

std::vector<Value> Samples::at(size_t sample) const {
  std::vector<Value> values;
  values.reserve(sources_.size());
  for (const InputSource& source : sources_) values.push_back(source.at(sample));
  return values;
}

std::vector<std::string> Samples::image_descriptions() const {
  std::vector<std::string> descriptions;
  for (const InputSource& source : sources_) {
    if (source.images()) descriptions.push_back(source.images()->description());
  }
  return descriptions;
}

}  // namespace systolix::cli
