#include "api/samples/inputs.h"

#include <filesystem>

#include "api/samples/image.h"
#include "api/samples/sample_file.h"
#include "core/support/error.h"
#include "core/support/text.h"
#include "runtime/arguments.h"
#include "runtime/npy.h"

namespace systolix {
namespace {

namespace fs = std::filesystem;

// A file's own name may hold '='. An input's name comes before an index, since it may be a number.
std::pair<InputKey, std::string> split_key(const std::vector<ProgramTensor>& inputs,
                                           const std::string& argument) {
  const size_t equals = argument.find('=');
  if (equals == std::string::npos || equals == 0) return {{}, argument};
  const std::string name = argument.substr(0, equals);
  const std::string file = argument.substr(equals + 1);
  if (find_port(inputs, name)) return {name, file};
  std::error_code error;
  if (fs::exists(argument, error)) return {{}, argument};
  if (const std::optional<int32_t> index = parse_index(name)) return {int64_t{*index}, file};
  return {name, file};
}

// A folder's first sample stands for them all.
std::function<bool(const ProgramTensor&)> inputs_served_by(const std::string& path) {
  std::error_code error;
  const SampleFile file =
      fs::is_directory(path, error) ? list_samples(path).files.front() : SampleFile(path);
  return [file, array = std::optional<NpyArray>()](const ProgramTensor& input) mutable {
    const SampleFile::Kind kind = file.kind_for(input);
    if (kind == SampleFile::Kind::kImage) return takes_images(input);
    if (kind == SampleFile::Kind::kRaw) return file.is_raw_sample_of(input);
    if (!array) {
      array = read_npy(file.path());
      array->bytes = {};
    }
    return could_feed(input, array->type_name, array->shape);
  };
}

}  // namespace

std::vector<InputFile> assign_files(const std::vector<ProgramTensor>& inputs,
                                    const std::vector<std::string>& arguments) {
  std::vector<Argument> given;
  std::vector<std::string> paths;
  for (const std::string& argument : arguments) {
    const auto [key, path] = split_key(inputs, argument);
    if (path.empty()) fail("bad-input", "the input '{}' names no file", argument);
    given.push_back(
        {key, origin_of(path), arguments.size() > 1 ? inputs_served_by(path) : nullptr});
    paths.push_back(path);
  }
  std::vector<InputFile> files;
  for (const size_t argument : assign_arguments(inputs, given, KeyStyle::kFiles)) {
    files.push_back({files.size(), port_name(inputs[files.size()]), paths[argument]});
  }
  return files;
}

InputValues read_inputs(const std::vector<ProgramTensor>& inputs,
                        const std::vector<std::string>& arguments) {
  InputValues sample{{}, assign_files(inputs, arguments)};
  for (const auto& [index, name, file] : sample.files) {
    const ProgramTensor& input = inputs[index];
    sample.values.push_back(as_sample(input, origin_of(file), read_array(input, file)));
  }
  return sample;
}

}  // namespace systolix
