#include "cli/outputs.h"

#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>

#include "core/support/error.h"

namespace systolix::cli {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> files_read(const Options& options) {
  std::vector<std::string> files = options.models;
  files.insert(files.end(), {options.file, options.target, options.labels});
  for (const std::string& input : options.inputs) {
    files.insert(files.end(), {input, input.substr(input.find('=') + 1)});
  }
  return files;
}

}  // namespace

void check_outputs(const Options& options) {
  const std::vector<std::string> inputs = files_read(options);
  for (const fs::path output :
       {options.output, options.report, options.trace, options.junit, options.waves}) {
    std::error_code error;
    if (!output.empty() && !fs::exists(output, error)) check_folder(output.parent_path());
    for (const std::string& input : inputs) {
      if (fs::is_regular_file(input, error) && fs::equivalent(input, output, error)) {
        fail("usage", "writing '{}' would overwrite the input", output.string());
      }
    }
  }
}

void check_folder(const std::string& folder) {
  std::error_code error;
  fs::path nearest = folder;
  while (nearest.has_relative_path() && !fs::exists(nearest, error))
    nearest = nearest.parent_path();
  if (nearest.empty()) return;
  if (!fs::is_directory(nearest, error)) {
    fail("cannot-write", "cannot write into '{}': it is not a folder", nearest.string());
  }
  if (access(nearest.c_str(), W_OK) != 0) {
    fail("cannot-write", "cannot write into '{}': {}", nearest.string(), std::strerror(errno));
  }
}

}  // namespace systolix::cli
